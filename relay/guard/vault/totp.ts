import { Secret, TOTP, URI } from 'otpauth';

/** Ten bytes is the shortest secret that sites hand out. */
const BASE32 = /^[A-Z2-7]{16,}$/i;

/** Takes a set-up key as sites show it, in groups and either case, or an `otpauth://totp` URI. */
export function totpUri(text: string): string | undefined {
  const key = text.replace(/[\s=-]/g, '');
  if (BASE32.test(key)) return new TOTP({ secret: Secret.fromBase32(key) }).toString();
  const url = URL.parse(text.trim());
  if (url?.protocol !== 'otpauth:' || url.host.toLowerCase() !== 'totp') return undefined;
  const secret = url.searchParams.get('secret')?.replace(/[\s=-]/g, '') ?? '';
  url.searchParams.set('secret', secret);
  if (url.pathname.length <= 1) url.pathname = '/login';
  try {
    return URI.parse(url.href.replaceAll('+', '%20')).toString();
  } catch (error) {
    if (error instanceof URIError || error instanceof TypeError) return undefined;
    throw error;
  }
}

export const totpCode = (uri: string) => URI.parse(uri).generate();
