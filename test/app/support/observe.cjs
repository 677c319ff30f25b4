// Loaded before the app. A tray cannot be asked what it shows, so this notes what it is given on the way through.
const { app, Tray } = require('electron');

globalThis.tray = {};
app.once('ready', () => {
  for (const [setter, name] of Object.entries({ setImage: 'icon', setToolTip: 'toolTip', setContextMenu: 'menu' })) {
    const set = Tray.prototype[setter];
    Tray.prototype[setter] = function (value) {
      globalThis.tray[name] = value;
      return set.call(this, value);
    };
  }
});
