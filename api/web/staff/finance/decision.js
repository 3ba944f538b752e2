/** @file The button that approves or rejects something, once it has been given a reason. */
import { deed } from '../../common/api.js';
import { confirmDeed, reasonField } from '../../common/form.js';
import { button } from '../../common/parts.js';

/**
 * @param {'withdrawal' | 'proposal'} noun
 * @param {string} id
 * @param {boolean} approved
 * @param {string} summary what will happen
 */
export function decisionButton(noun, id, approved, summary) {
  const verb = approved ? 'Approve' : 'Reject';
  const send = deed(`/v1/staff/${noun}s/${id}/decision`);
  const act = async (/** @type {Record<string, string>} */ { reason }) => {
    await send({ approved, reason });
    return `${approved ? 'Approved' : 'Rejected'} ${noun} ${id}.`;
  };
  const title = `${verb} ${noun} ${id}`;
  const ask = () => confirmDeed({ title, summary, fields: reasonField(), verb, act });
  return button(verb, ask, approved ? 'primary' : 'plain');
}
