const WEB_FRAMES_ONLY = 'frame-src http: https: data: blob: about:';

/**
 * A frame with an app's scheme makes Chrome ask whether to open that app, and the tab then takes no input until the
 * person answers. A content policy stops every way of making one. It lasts though its element is removed at once.
 */
export function forbidAppFrames(): boolean {
  if (!document.head) return false;
  const policy = Object.assign(document.createElement('meta'), {
    httpEquiv: 'Content-Security-Policy',
    content: WEB_FRAMES_ONLY,
  });
  document.head.appendChild(policy).remove();
  return true;
}
