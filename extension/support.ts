/** A `catch` handler for calls about a tab, frame, group or window that may have closed meanwhile. */
export function ifClosed(error: Error): undefined {
  if (!/^No (tab|group|window|frame)|^Frame with ID|was closed|was removed/.test(error.message)) throw error;
}

/** Chrome refuses to move or close tabs while the person is dragging one. */
export async function whenEditable<T>(edit: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await edit();
    } catch (error) {
      if (attempt === 100 || !/cannot be edited right now/.test((error as Error).message)) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
