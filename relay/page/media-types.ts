const SHOWN =
  /^(text\/|image\/(png|apng|jpeg|gif|webp|avif|svg\+xml|bmp|x-icon|vnd\.microsoft\.icon)$|video\/(mp4|webm|ogg)$|audio\/(mpeg|mp3|mp4|aac|ogg|wav|x-wav|webm|flac)$|application\/((x-)?javascript|json|xml|[\w.-]+\+json|(xhtml|rss|atom)\+xml)$|multipart\/x-mixed-replace$)/;
const SAVED_TEXT =
  /^text\/((x-)?(csv|calendar|vcalendar|vcard|vcf|qif)|comma-separated-values|tab-separated-values|tsv|rtf|ldif|ofx|directory|vnd\.sun\.j2me\.app-descriptor|x-ms-(iqy|odc|rqy|contact))$/;

/**
 * Whether Chrome shows content of this type in a tab, as opposed to saving it. A PDF counts as saved: its viewer is
 * another extension's frame, which ends the debugger session.
 */
export function isShowable(contentType: string): boolean {
  const type = contentType.split(/[;,]/)[0]?.trim().toLowerCase() ?? '';
  return type === '' || (SHOWN.test(type) && !SAVED_TEXT.test(type));
}
