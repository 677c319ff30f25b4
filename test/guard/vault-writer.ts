import { Vault } from '../../relay/guard/vault/vault.ts';

// Adds logins until it is killed, and prints each name once the vault has confirmed it.
const [dir, prefix] = process.argv.slice(2);
const vault = new Vault(dir);
for (let n = 0; ; n++) {
  const { username } = await vault.add({
    url: 'https://a.test',
    username: `${prefix}-${n}`,
    password: 'x'.repeat(900),
  });
  console.log(username);
}
