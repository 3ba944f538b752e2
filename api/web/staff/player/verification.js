/** @file Who a player is known to be, and the forms that set or revoke that. */
import { card, empty, facts, row } from '../../common/components.js';
import { dayField, field } from '../../common/form.js';
import { dayAndTime, today } from '../../common/time.js';
import { actionButton } from '../shell/action.js';
import { decided } from './blocks.js';

/** @import { File } from './types.js' */

/** @param {File} file */
const verifyButton = ({ id, username, verified, birth_date, region }) =>
  actionButton({
    label: verified ? 'Correct' : 'Verify',
    title: `Verify ${username}`,
    summary:
      'Give what their document shows. A later verdict of the identity provider replaces it.',
    fields: () => [
      dayField('Date of birth', 'birth_date', birth_date ?? undefined, {
        required: true,
        min: '1900-01-01',
        max: today(),
        hint: 'Give a day in the past.',
      }),
      field('Country or state of residence', {
        name: 'region',
        value: region ?? undefined,
        required: true,
        placeholder: 'GB or US-NJ',
        hint: 'Give its code, like GB or US-NJ.',
      }),
    ],
    path: `players/${id}/verification`,
    body: (values) => ({ ...values, verified: true }),
    done: () => `${username} is verified.`,
  });

/** @param {File} file */
const revokeButton = ({ id, username }) =>
  actionButton({
    label: 'Revoke',
    title: `Revoke the verification of ${username}`,
    summary:
      'Their date of birth and region are deleted. They cannot stake or deposit, and their withdrawals are held, until they are verified again.',
    path: `players/${id}/verification`,
    body: () => ({ verified: false }),
    done: () => `${username} is no longer verified.`,
  });

/**
 * @param {File} file
 * @param {boolean} acts
 */
export function verificationCard(file, acts) {
  const { verified, birth_date, age, region, verification_at: at, decisions } = file;
  return card(
    {
      title: 'Verification',
      tools: acts && row(verifyButton(file), verified && revokeButton(file)),
    },
    verified
      ? facts({
          'Date of birth': `${birth_date} (${age})`,
          Region: region,
          'Verified (UTC)': at && dayAndTime(at),
        })
      : empty(at ? `Revoked on ${dayAndTime(at)} UTC.` : 'Not verified.'),
    decided(decisions.verification),
  );
}
