import { fieldsOf, toolNamed, toolNames } from '../protocol/tools/catalogue.ts';

/** The catalogue as plain data. The build puts this value in place of the file, so no command loads a schema. */
export const toolTable = toolNames.map((name) => {
  const { description, positional } = toolNamed(name);
  return { name, description, positional, fields: fieldsOf(name) };
});
