/** @file A cheat's games, the flag on them, and its restitution. */
import { postOk } from '../accounts/helpers.js';
import { Match } from '../support/match.js';

/** In a public lobby, and so rated, unless the terms say otherwise. */
export async function beat(winner, loser, terms = { stake: 500 }) {
  const match = await Match.start([loser, winner], terms);
  await match.resign(match.seats.indexOf(loser));
  match.players.forEach(({ socket }) => socket.ws.close());
  return match;
}

/** The flag that the victim's report of this match raises. */
export async function report(victim, cheat, match, support) {
  await postOk(victim, `/v1/matches/${match.id}/suspicions`, { player_id: cheat.id });
  const { items } = await support.read(`/v1/staff/flags?player_id=${cheat.id}`);
  return items.find(({ kind, player }) => kind === 'outside_help' && player.id === cheat.id);
}

export const decideFlag = (member, { id }, confirmed = true) =>
  postOk(member, `/v1/staff/flags/${id}/decision`, { confirmed, reason: 'Plays like the engine' });

export const restitutionOf = (member, { id }) => member.read(`/v1/staff/flags/${id}/restitution`);

export const propose = (member, { id }, digest) =>
  member.post('/v1/staff/proposals', {
    kind: 'restitution',
    flag_id: id,
    digest,
    reason: 'Cheated',
  });

export const approve = (member, { id }, digest) =>
  member.post(`/v1/staff/proposals/${id}/decision`, { approved: true, digest, reason: 'Agreed' });
