/** @file What the tests of the staff pages share. */
import { open } from './browser.js';

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const rowWith = (within, text) => within.getByRole('row').filter({ hasText: text });
export const says = (within, text) => within.getByText(text).first().waitFor();

/** A tab in which a member has signed in, and gone to the view with this heading. */
export async function openStaffPage(t, { node, token }, place, heading, options) {
  const tab = await open(t, `http://${node.address}/staff/#token=${token}`, options);
  await tab.page.locator('h1').waitFor();
  await tab.visit(place, heading);
  return tab;
}
