/** Holds a port to the worker. Opening a new one when it drops makes Chrome start the worker again. */
function hold(): void {
  chrome.runtime.connect().onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    setTimeout(hold, 100);
  });
}

hold();
