/** @file A button for a change, which says what will happen and asks for a reason first. */
import { idempotentPost } from '../../common/api.js';
import { button } from '../../common/components.js';
import { confirmAction, reasonField } from '../../common/form.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Values } from '../../common/form.js' */

/** After these, what the member saw is out of date, so the view is drawn again. */
const OUTDATED = {
  holds_changed: 'Not approved: there is a new reason to hold it. Look at it again.',
  already_sent: 'Not rejected: the provider may have this order by now.',
  restitution_changed:
    'Nothing was done: the games, the amounts or who pays have changed. Look at it again.',
  already_proposed: 'Not proposed: another proposal has just been made.',
  chargebacks_changed: 'Not lifted: the chargebacks have changed. Look at them again.',
};

/**
 * @typedef {object} Action
 * @property {string} label on the button
 * @property {string} [verb] on the dialog's button, if another
 * @property {string} title
 * @property {string} summary what will happen
 * @property {string} path under /v1/staff/
 * @property {() => Content} [fields] besides the reason
 * @property {(values: Values) => object | Promise<object>} [body] besides the reason
 * @property {(reply: any) => string} done what to announce
 * @property {'plain' | 'primary'} [look]
 */

/** @param {Action} action */
function ask({ label, verb = label, title, summary, path, fields, body, done }) {
  const send = idempotentPost(`/v1/staff/${path}`);
  /* After a lost reply the same is sent again: `body` might by then refuse what it led to. */
  const bodies = new Map();
  confirmAction({
    title,
    summary,
    fields: [fields?.(), reasonField()].flat(),
    verb,
    async act(values) {
      const typed = JSON.stringify(values);
      bodies.set(typed, bodies.get(typed) ?? (await body?.(values)));
      try {
        return done(await send({ ...bodies.get(typed), reason: values.reason }));
      } catch (error) {
        const { code } = /** @type {{code: keyof typeof OUTDATED}} */ (error);
        if (code in OUTDATED) {
          return OUTDATED[code];
        }
        throw error;
      }
    },
  });
}

/** @param {Action} action */
export const actionButton = (action) => button(action.label, () => ask(action), action.look);
