/** @file For tests of the order in which a node answers. */
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Holds the node still during `send`, so that it finds all of it in one turn. */
export async function atOnce(node, send) {
  node.signal('SIGSTOP');
  try {
    await send();
    // epoll lists the sockets of its last poll first, in their old order. An idle poll clears them.
    await nextTurn();
    await nextTurn();
  } finally {
    node.signal('SIGCONT');
  }
}
