/** Importing `x.ts?script` gives that module and all it imports as the source of one script, for use in a page. */
declare module '*?script' {
  const source: string;
  export default source;
}
