/** @file Whether the player is verified, and the way to become so. */
import { get } from '../../common/api.js';
import { card, facts, row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { liveContent } from './live.js';
import { verifyButton } from './remedies.js';

/** @param {{verified: boolean, birth_date: string, region: string}} account */
const identity = ({ verified, birth_date, region }) =>
  verified
    ? [
        facts({ Status: 'Verified', Born: birth_date, Region: region }),
        row(verifyButton('Verify again', 'plain')),
      ]
    : [
        html('p', {}, 'You are not verified. Verify your identity to deposit and play for money.'),
        row(verifyButton()),
      ];

export const identityCard = () =>
  card(
    { title: 'Identity' },
    liveContent(() => get('/v1/me/account'), identity),
  );
