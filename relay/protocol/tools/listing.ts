import { fieldsOf, toolNamed, toolNames } from './catalogue.ts';

/** The tools as MCP lists them. Every byte is in each of the model's turns, so bounds and field notes stay out. */
export function listTools() {
  return toolNames.map((name) => {
    const { description, annotations } = toolNamed(name);
    const fields = fieldsOf(name);
    const required = fields.filter((field) => field.required).map((field) => field.name);
    const properties = Object.fromEntries(
      fields.map(({ name, type, items, choices }) => [
        name,
        { type, ...(items && { items: { type: items } }), ...(choices && { enum: choices }) },
      ]),
    );
    return {
      name,
      description,
      inputSchema: { type: 'object' as const, properties, ...(required.length > 0 && { required }) },
      ...(annotations && { annotations }),
    };
  });
}
