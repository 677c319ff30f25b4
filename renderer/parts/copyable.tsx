import { CopyButton } from './button.tsx';

export function Copyable({ name, value }: { name: string; value: string }) {
  return (
    <div class="copyable">
      <code>{value}</code>
      <CopyButton tone="quiet" label={`Copy the ${name}`} copies={value} />
    </div>
  );
}
