import { join } from 'node:path';
import { z } from 'zod';
import { toolErrors } from '../protocol/errors/tools.ts';
import { StoredFile } from '../protocol/stored-file.ts';
import { type Fields, fields } from '../protocol/tools/fetching.ts';

const MAX_TEMPLATES = 1000;
const schema = z.object({ templates: z.array(z.object({ name: z.string(), fields })).default([]) });

/** Named fields for `extract`, shared by all agents. They hold selectors and nothing of any page. */
export class Templates {
  #opened: StoredFile<z.output<typeof schema>> | undefined;

  constructor(private readonly dir: string) {}

  /** Read when first needed, so that a damaged file fails only the calls that use it. */
  get #file() {
    this.#opened ??= new StoredFile(join(this.dir, 'templates.json'), schema);
    return this.#opened;
  }

  get(name: string): Fields {
    const { templates } = this.#file.value;
    const template = templates.find((each) => each.name === name);
    if (!template)
      throw toolErrors.noTemplate(
        name,
        templates.slice(0, 50).map((each) => each.name),
      );
    return template.fields;
  }

  save(name: string, fields: Fields): void {
    const others = this.#file.value.templates.filter((each) => each.name !== name);
    if (others.length >= MAX_TEMPLATES) throw toolErrors.tooManyTemplates(MAX_TEMPLATES, this.#file.path);
    this.#file.save({ templates: [...others, { name, fields }] });
  }
}
