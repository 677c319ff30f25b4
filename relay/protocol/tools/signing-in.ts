import { z } from 'zod';
import { defineTool, phrase, tab_id, target } from './define.ts';

export const signInTools = {
  sign_in: defineTool({
    description:
      "Sign in on this page with the person's stored login, or hand the page to them. You never see secrets.",
    access: 'act',
    input: z.strictObject({ username: phrase.optional().describe('Which login, if there are several'), tab_id }),
    positional: ['username'],
  }),
  create_login: defineTool({
    description: 'On a sign-up page: generate a password, store it and fill it in.',
    access: 'act',
    input: z.strictObject({
      username: phrase.describe('The name of the new account'),
      target: target.optional().describe('The password field'),
      tab_id,
    }),
    positional: ['username', 'target'],
  }),
  ask_user: defineTool({
    description:
      'Ask the person a question. With target, the answer (a one-time code) goes into that field, not to you.',
    access: 'act',
    input: z.strictObject({
      question: phrase.describe('What to ask'),
      target: target.optional().describe('The field that a one-time code goes into'),
      tab_id,
    }),
    positional: ['question', 'target'],
  }),
};
