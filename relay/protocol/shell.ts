/** One word for sh, bash, zsh or fish. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) ? text : `'${text.replace(/['\\]/g, "'\\$&'")}'`;
}
