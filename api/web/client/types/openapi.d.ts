// Made by `node tests/client/write-types.js`. Do not edit.
export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        SignIn: {
            /** @description The bearer token. It is shown once, and stored only as a hash. */
            token: string;
            expires_in_ms: components["schemas"]["Milliseconds"];
            player: components["schemas"]["Player"];
            /** @description Whether this sign-in opened the account. */
            created: boolean;
        };
        Me: {
            id: components["schemas"]["Id"];
            username: components["schemas"]["Username"];
            rating: number;
            /** @enum {string} */
            rank: "iron" | "bronze" | "silver" | "gold" | "sapphire" | "emerald" | "diamond" | "master" | "grandmaster";
            /** @description The lobby or match where the player holds a seat now. */
            match_id: components["schemas"]["Id"] | null;
        };
        ReviewedMove: {
            ply: number;
            seat: components["schemas"]["SeatNumber"];
            move: components["schemas"]["Move"];
            best: components["schemas"]["Move"];
            /** @description The mover's chance of winning before the move, with best play. */
            chance: number;
            /** @description How much of that the move gave up. */
            loss: number;
        };
        ScreenTotals: {
            games: number;
            /** @description After the opening, while the player had walls and the game was undecided. */
            positions: number;
            /** @description Those in which they played our engine's move. */
            matched: number;
            /** @description Those whose best move a quick look does not find. */
            hard: number;
            hard_matched: number;
            /** @description Moves that gave up 9% or more of the chance of winning. */
            mistakes: number;
        };
        EngineEvidence: {
            games: {
                match_id: components["schemas"]["Id"];
                positions: number;
                matched: number;
                hard: number;
                hard_matched: number;
                mistakes: number;
                /** @description The mean, for a move. */
                think_ms: number | null;
                /** @description Its deviation, as a share of it. */
                think_spread: number | null;
                hard_positions: {
                    ply: number;
                    move: components["schemas"]["Move"];
                    best: components["schemas"]["Move"];
                    /** @description Of the chance of winning. */
                    loss: number;
                }[];
                mode: components["schemas"]["Mode"];
                moves: components["schemas"]["Move"][];
            }[];
            /** @description The quick screen's figures for these games, and for everyone else's among the latest 2,000 wins. */
            screens: {
                player?: components["schemas"]["ScreenTotals"];
                others?: components["schemas"]["ScreenTotals"];
            } | null;
        };
        ArenaPage: {
            items: components["schemas"]["Arena"][];
            next: string | null;
        };
        ArenaGamePage: {
            items: components["schemas"]["ArenaGame"][];
            next: string | null;
        };
        ArenaView: {
            arena: components["schemas"]["Arena"];
            standings: components["schemas"]["ArenaStandingPage"];
            /** @description Up to ten in play, of the best placed. */
            games: components["schemas"]["ArenaGame"][];
            me: components["schemas"]["ArenaStanding"] | null;
        };
        /** @description A match's chat, as the caller may see it. */
        Chat: {
            /** @description The match's. */
            id: components["schemas"]["Id"];
            /** @description Oldest first, and all of them. */
            lines: components["schemas"]["ChatLine"][];
            muted: boolean;
            silenced_until: components["schemas"]["Time"] | null;
            /** @description What a line would be refused with, the rate aside. Null if the caller may write. */
            hindrance: ("chat_closed" | "suspended" | "silenced" | "chat_full") | null;
            /** @description Null until the match has ended. */
            closes_in_ms: components["schemas"]["Milliseconds"] | null;
            /** @description For the caller, in this match. */
            lines_left: number;
            /** @description Of a line. */
            characters_max: number;
            /** @description The players of this match whom the caller has blocked. */
            blocked: components["schemas"]["Id"][];
            /** @description Those whom the caller has reported in this match. */
            reported: components["schemas"]["Id"][];
        };
        /** @description Whether the caller has muted a match. */
        ChatMute: {
            id: components["schemas"]["Id"];
            muted: boolean;
        };
        /** @description A player's report of another's chat. */
        ChatReport: {
            id: components["schemas"]["Id"];
            match_id: components["schemas"]["Id"];
            created_at: components["schemas"]["Time"];
            reporter: components["schemas"]["PlayerCard"];
            accused: components["schemas"]["PlayerCard"];
            /** @description The reporter's. */
            note: string | null;
            /** @description The accused's last line before the report, until it expires. */
            last_text: string | null;
            /** @description Null while it is open. */
            decision: components["schemas"]["ChatDecision"] | null;
        };
        ChatReportPage: {
            items: components["schemas"]["ChatReport"][];
            /** @description The cursor of the next page. */
            next: string | null;
        };
        /** @description A player's record. */
        Conduct: {
            silenced_until: components["schemas"]["Time"] | null;
            /** @description The latest 20 against them, newest first. */
            reports: components["schemas"]["ChatReport"][];
            /** @description The latest 20 by staff, on any of this person's accounts, newest first. */
            sanctions: {
                /** @enum {string} */
                action: "silence" | "unsilence" | "suspend" | "reinstate";
                at: components["schemas"]["Time"];
                by: string;
                reason: string;
            }[];
        };
        /** @description A report, with all that deciding it takes. */
        ChatReportInContext: {
            id: components["schemas"]["Id"];
            match_id: components["schemas"]["Id"];
            created_at: components["schemas"]["Time"];
            reporter: components["schemas"]["PlayerCard"];
            accused: components["schemas"]["PlayerCard"];
            /** @description The reporter's. */
            note: string | null;
            /** @description The accused's last line before the report, until it expires. */
            last_text: string | null;
            /** @description Null while it is open. */
            decision: components["schemas"]["ChatDecision"] | null;
            match: components["schemas"]["MatchCard"];
            /** @description The whole conversation, oldest first. */
            lines: {
                id: components["schemas"]["Id"];
                seat: components["schemas"]["SeatNumber"];
                player_id: components["schemas"]["Id"];
                username: components["schemas"]["ShownName"];
                /** @description As it was sent. Show it as text, never as markup. */
                text: string;
                at: components["schemas"]["Time"];
                /** @description The players whom a block kept it from. */
                withheld_from: components["schemas"]["Id"][];
            }[];
            /** @description The accused's, without this report. */
            conduct: components["schemas"]["Conduct"];
        };
        ChatDecision: {
            /** @enum {string} */
            action: "dismiss" | "silence" | "suspend";
            days: number | null;
            reason: components["schemas"]["StaffReason"];
            at: components["schemas"]["Time"];
            by: string;
        };
        /** @description Where the provider sends the player afterwards: on the site of `public-url`, or on that of the request's `Origin`. By default, the wallet of the built-in page. */
        ReturnUrl: string;
        PlayerDeposit: {
            id: components["schemas"]["Id"];
            amount: components["schemas"]["Payment"];
            /**
             * @description `started` is not yet paid, and is listed for a day. `suspense` could not be credited and waits for its refund. The last two may be partial: see `kept`.
             * @enum {unknown}
             */
            status: "started" | "credited" | "suspense" | "refunding" | "refunded" | "charged_back";
            /** @description Why it went to suspense, if it did: `account_closed`, or the code of an eligibility reason. */
            cause: string | null;
            /** @description How much of it was credited and has not been taken back. */
            kept: components["schemas"]["Amount"];
            /** @description When it arrived, or else when it was started. */
            at: components["schemas"]["Time"];
        };
        /** @enum {string} */
        FlagStatus: "open" | "confirmed" | "cleared";
        Flag: {
            id: components["schemas"]["Id"];
            /** @enum {string} */
            kind: "one_way" | "early_resignations" | "shared_address" | "outside_help" | "engine_help";
            status: components["schemas"]["FlagStatus"];
            raised_at: components["schemas"]["Time"];
            holds_withdrawals: boolean;
            /** @description Who lost the money, gave up or was reported. */
            player: components["schemas"]["PlayerCard"];
            /** @description The opponent, if it is about one. */
            other: components["schemas"]["PlayerCard"] | null;
            facts: components["schemas"]["FlagFacts"];
            decision: components["schemas"]["StaffDecision"] | null;
        };
        FlagFacts: {
            games: number;
            /** @description By each of the two. */
            staked?: number;
            /** @description The stakes that one lost to the other, less those won. */
            net?: number;
            given_up?: number;
            reports?: number;
            /**
             * @description This and the rest are of `engine_help`.
             * @enum {unknown}
             */
            sign?: "same_engine" | "any_engine";
            won?: number;
            positions?: number;
            matched?: number;
            hard?: number;
            hard_matched?: number;
            mistakes?: number;
            /** @description The mean, for a move. */
            think_ms?: number | null;
            /** @description Its deviation, as a share of it. */
            think_spread?: number | null;
            rated_games?: number;
            rating_gain?: number;
        };
        FlagPage: {
            items: components["schemas"]["Flag"][];
            next: string | null;
        };
        FlagWithEvidence: {
            id: components["schemas"]["Id"];
            /** @enum {string} */
            kind: "one_way" | "early_resignations" | "shared_address" | "outside_help" | "engine_help";
            status: components["schemas"]["FlagStatus"];
            raised_at: components["schemas"]["Time"];
            holds_withdrawals: boolean;
            /** @description Who lost the money, gave up or was reported. */
            player: components["schemas"]["PlayerCard"];
            /** @description The opponent, if it is about one. */
            other: components["schemas"]["PlayerCard"] | null;
            facts: components["schemas"]["FlagFacts"];
            decision: components["schemas"]["StaffDecision"] | null;
            analysis?: components["schemas"]["EngineEvidence"] | null;
            /** @description The latest 50. */
            matches: components["schemas"]["MatchCard"][];
            reports: {
                match_id: components["schemas"]["Id"];
                at: components["schemas"]["Time"];
                reporter: components["schemas"]["PlayerCard"];
                note: string | null;
            }[];
        };
        StaffDecision: {
            at: components["schemas"]["Time"];
            by: string;
            reason: components["schemas"]["StaffReason"];
        };
        InterventionPage: {
            items: components["schemas"]["Intervention"][];
            next: components["schemas"]["NextCursor"];
        };
        Eligibility: {
            eligible: boolean;
            /** @description Every reason that applies. */
            reasons: components["schemas"]["Reason"][];
        };
        /** @description An optional field that is null counts as absent. */
        Terms: {
            /** @description What each player stakes; 0 is a free game. */
            stake: components["schemas"]["Amount"];
            /** @description By default, `classic`. */
            mode?: components["schemas"]["Mode"] | null;
            /** @description By default, `duel`. */
            format?: components["schemas"]["Format"] | null;
            /** @description By default, `turn`. */
            clock?: components["schemas"]["Clock"] | null;
            /** @description Seats the computer, once for each level listed. Needs a stake of 0. Any other seats stay open. */
            computers?: number[] | null;
            /** @description The caller's seat, if the computer has all the others. Otherwise seats are drawn. */
            seat?: components["schemas"]["SeatNumber"] | null;
            /** @description The caller holds every seat. Needs a stake of 0. By default, false. */
            one_device?: boolean | null;
            /** @description Keeps the lobby off the list, and makes joining need its `code`. By default, false. */
            private?: boolean | null;
        };
        Rematch: {
            /** @description The match that has ended. */
            id: components["schemas"]["Id"];
            /** @enum {string} */
            status: "none" | "offered" | "agreed" | "declined";
            lobby_id: components["schemas"]["Id"] | null;
            /** @description Who has consented. */
            accepted: components["schemas"]["Id"][];
            declined_by: components["schemas"]["Id"] | null;
            /** @description A player who is in another game, which ends an offer. */
            playing_elsewhere: components["schemas"]["Id"] | null;
        };
        HintsRequest: {
            mode?: components["schemas"]["Mode"];
            format?: components["schemas"]["Format"];
            /** @description Where `moves` begin, in the form of a `Position`. What is absent is as at the start. In fog, every seat has seen these walls. */
            position?: {
                pawns?: components["schemas"]["Position"]["pawns"];
                walls?: components["schemas"]["Position"]["walls"];
                walls_left?: components["schemas"]["Position"]["walls_left"];
                flags?: components["schemas"]["Position"]["flags"];
                smashes_left?: components["schemas"]["Position"]["smashes_left"];
                shifts_left?: components["schemas"]["Position"]["shifts_left"];
                own_walls?: components["schemas"]["Position"]["own_walls"];
            };
            /** @description Who moves first from `position`. By default, the first seat that is in. */
            turn?: components["schemas"]["SeatNumber"];
            /** @description A pasted game, or a list of moves, in any accepted notation. */
            moves?: string | string[];
            /** @description In the format `four`: who went out, in order, as a match lists them. */
            eliminated?: {
                seat: components["schemas"]["SeatNumber"];
                /** @description How many moves came before. */
                ply: number;
            }[];
            /** @description Whose moves to list, as if it were their turn. By default, the seat to move. */
            seat?: components["schemas"]["SeatNumber"];
            /** @description In fog, show only what this seat has seen. By default, the true board. */
            seen_by?: components["schemas"]["SeatNumber"];
        };
        /** @description A public match that is being played. `attach` gives its board. */
        LiveMatch: {
            id: components["schemas"]["Id"];
            /** @enum {string} */
            status: "playing" | "paused";
            stake: components["schemas"]["Amount"];
            mode: components["schemas"]["Mode"];
            format: components["schemas"]["Format"];
            clock: components["schemas"]["Clock"];
            /**
             * @description What brought its players together.
             * @enum {string}
             */
            origin: "lobby" | "queue" | "arena" | "rematch";
            /** @description Whether a win or a draw changes ratings. */
            rated: boolean;
            started_at: components["schemas"]["Time"];
            /** @description How many moves stand. */
            ply: number;
            seats: {
                seat: components["schemas"]["SeatNumber"];
                player_id: components["schemas"]["Id"];
                username: components["schemas"]["ShownName"];
                /** @description Its level, if the computer has this seat. */
                computer?: number;
                /** @description As of now. The computer has none. */
                rating?: number;
            }[];
        };
        LiveMatchPage: {
            items: components["schemas"]["LiveMatch"][];
            /** @description The cursor of the next page. */
            next: string | null;
        };
        Reconciliation: {
            /** @description 0 if the two agree. */
            differences: number;
            changed_references: number;
            skipped_rows: number;
            /** @description Those dated outside the period. */
            outside_rows: number;
            recorded: boolean;
            period: {
                /** Format: date */
                from: string;
                /** @enum {unknown} */
                from_source: "option" | "statement";
                /** Format: date */
                to: string;
                /** @enum {unknown} */
                to_source: "option" | "statement";
            };
            balance: {
                /** @description The provider's balance before the period, as the books give it. */
                opening: number;
                /** @description The period's rows, less their fees. */
                movements: number;
                /** @description The sum of those two. */
                closing: number;
                /** @description `assets:cash` at the end of the period. */
                cash: number;
                /** @description What the provider then had on top, by timing differences. */
                timing: number;
                provider_opening: number | null;
                provider_closing: number | null;
                differs: boolean;
            };
            summary: components["schemas"]["Report"];
            /** @description Each item is a body for `POST /v1/staff/proposals`. */
            proposals: components["schemas"]["Report"];
            findings: components["schemas"]["Report"];
        };
        Period: {
            /**
             * Format: date
             * @description Null for the first period.
             */
            from: string | null;
            /** Format: date */
            through: string;
            closed_at: components["schemas"]["Time"];
            closed_by: string;
        };
        Notices: {
            /** @description What you have got back after losing to a cheat: the oldest 5 that you have not seen, whenever the games were. */
            restitutions: components["schemas"]["RestitutionNotice"][];
            /** @description Games on one device are left out. Going out of a game of four is a loss at once. */
            results: {
                id: components["schemas"]["Id"];
                ended_at: components["schemas"]["Time"];
                /** @enum {string} */
                result: "win" | "loss" | "draw" | "void";
                /** @description As in a match's `result`. */
                reason: string;
                stake: components["schemas"]["Amount"];
                payout: components["schemas"]["Amount"];
                /** @description Yours. */
                seat: number;
                /** @description The seat that resigned, ran out of time or stayed away. */
                forfeited_by: number | null;
                /** @description By seat. */
                usernames: (string | null)[];
            }[];
            /** @description `id` is the match before, and `username` who asked. */
            rematches: {
                id: components["schemas"]["Id"];
                username: string;
                stake: components["schemas"]["Amount"];
                mode: components["schemas"]["Mode"];
                format: components["schemas"]["Format"];
                clock: components["schemas"]["Clock"];
            }[];
        };
        /** @enum {string} */
        PauseCause: "crash" | "database" | "stall" | "network" | "disconnect" | "operator" | "handover" | "awaiting_player";
        /** @description In milliseconds, rounded up to 1, 2, 5, 10, 20 and so on, and at most 90,000. Null if nothing was measured. */
        Percentile: number | null;
        LiveClock: {
            id: components["schemas"]["Id"];
            /** @description Null while it waits to be adopted. */
            node: components["schemas"]["Id"] | null;
            stake: components["schemas"]["Amount"];
            seats: {
                player_id: components["schemas"]["Id"];
                username: components["schemas"]["ShownName"];
            }[];
            turn: components["schemas"]["SeatNumber"];
            /** @description What the turn began, or will resume, with. */
            allowed_ms: components["schemas"]["Milliseconds"];
            /** @description Until the nearest deadline as of `at`: the turn's, or that of `away`. Below zero once it has passed and no ending is stored. In a pause, what the turn will resume with. */
            remaining_ms: number;
            /** @description The absent player whose time to come back runs out first. It may be a second late. */
            away: {
                seat: components["schemas"]["SeatNumber"];
                remaining_ms: number;
            } | null;
            /** @description Null while the clock runs. */
            cause: components["schemas"]["PauseCause"] | null;
            paused_at: components["schemas"]["Time"] | null;
            format: components["schemas"]["Format"];
            /** @description The seats that have been eliminated. */
            out: components["schemas"]["SeatNumber"][];
        };
        LiveNode: {
            id: components["schemas"]["Id"];
            socket_url: components["schemas"]["SocketUrl"];
            /** @description Of the node's program. */
            version: string;
            /** @description What it was built from, if that is known. */
            commit: string | null;
            /**
             * @description `silent` once its lease has run out.
             * @enum {string}
             */
            status: "serving" | "draining" | "silent";
            renewed_at: components["schemas"]["Time"];
            matches: number;
            /** @description Of one core. This and the rest are from its last sample, or null if it has none from the last 30 s. */
            cpu_percent: number | null;
            memory_bytes: number | null;
            moves_per_s: number | null;
            move_p99_ms: components["schemas"]["Percentile"];
            lag_p99_ms: components["schemas"]["Percentile"];
        };
        Overview: {
            at: components["schemas"]["Time"];
            currency: string;
            /** @description Null while staking is open. */
            staking_paused: {
                at: components["schemas"]["Time"] | null;
                by: string | null;
                reason: string | null;
            } | null;
            totals: {
                running: number;
                paused: number;
                paused_by: {
                    cause: components["schemas"]["PauseCause"];
                    matches: number;
                }[];
                escrow: components["schemas"]["Amount"];
                ended_last_minute: number;
            };
            matches: {
                /** @description How many pass the filters. */
                total: number;
                /** @description Running ones by deadline, then paused ones from the oldest. */
                items: components["schemas"]["LiveClock"][];
            };
            /** @description The last 15 endings, newest first. */
            settlements: {
                match_id: components["schemas"]["Id"];
                at: components["schemas"]["Time"];
                stake: components["schemas"]["Amount"];
                seats: {
                    player_id: components["schemas"]["Id"];
                    username: components["schemas"]["ShownName"];
                }[];
                result: components["schemas"]["Result"];
                paid: components["schemas"]["Amount"];
                fee: components["schemas"]["Amount"];
            }[];
            nodes: components["schemas"]["LiveNode"][];
            /** @description The last 15 that nodes noticed by themselves, newest first. */
            incidents: {
                node: components["schemas"]["Id"];
                cause: components["schemas"]["PauseCause"];
                began_at: components["schemas"]["Time"];
                ended_at: components["schemas"]["Time"] | null;
            }[];
            /** @description Up to 100 open ones, oldest first, then the last 15 to end. */
            interventions: components["schemas"]["Intervention"][];
        };
        Charts: {
            from: components["schemas"]["Time"];
            to: components["schemas"]["Time"];
            step_ms: number;
            /** @description Oldest first. Load is summed over the nodes, and a percentile is the worst of any sample. A step without a sample is left out. */
            points: {
                /** @description The start of the step. */
                at: components["schemas"]["Time"];
                running: number;
                paused: number;
                moves_per_s: number;
                endings_per_s: number;
                /** @description The busiest node's. */
                cpu_percent: number;
                move_p50_ms: components["schemas"]["Percentile"];
                move_p99_ms: components["schemas"]["Percentile"];
                commit_p99_ms: components["schemas"]["Percentile"];
                payout_p99_ms: components["schemas"]["Percentile"];
                timer_late_p99_ms: components["schemas"]["Percentile"];
                lag_p99_ms: components["schemas"]["Percentile"];
            }[];
        };
        /**
         * @description `held` waits for finance, `approved` for delivery and `sent` for the provider's word. `failed` and `rejected` have returned the money.
         * @enum {string}
         */
        WithdrawalStatus: "held" | "approved" | "sent" | "paid" | "failed" | "rejected";
        Withdrawal: {
            id: components["schemas"]["Id"];
            amount: components["schemas"]["Payment"];
            status: components["schemas"]["WithdrawalStatus"];
            requested_at: components["schemas"]["Time"];
            ended_at: components["schemas"]["Time"] | null;
        };
        WithdrawalPage: {
            items: components["schemas"]["Withdrawal"][];
            next: components["schemas"]["NextCursor"];
        };
        /** @description A player's withdrawal, or the refund of a deposit, which has no player. */
        StaffWithdrawal: {
            id: components["schemas"]["Id"];
            amount: components["schemas"]["Payment"];
            status: components["schemas"]["WithdrawalStatus"];
            requested_at: components["schemas"]["Time"];
            ended_at: components["schemas"]["Time"] | null;
            player_id: components["schemas"]["Id"] | null;
            username: components["schemas"]["ShownName"] | null;
            /** @description What the person owes now, on all their accounts. */
            owed: components["schemas"]["Amount"] | null;
            /** @description Set for a refund. */
            deposit_id: components["schemas"]["Id"] | null;
            /** @description While it is `held` or `approved`, those that apply now. After that, those that it was last judged with. */
            holds: components["schemas"]["Hold"][];
            reference: components["schemas"]["ProviderReference"] | null;
            /** @description Set until the provider takes the order. */
            delivery: {
                attempts: number;
                last_error: string | null;
                next_at: components["schemas"]["Time"];
            } | null;
            /** @description Its order has been sent at least once, so the provider may have it. */
            tried: boolean;
        };
        StaffWithdrawalPage: {
            items: components["schemas"]["StaffWithdrawal"][];
            next: components["schemas"]["NextCursor"];
        };
        SuspenseDeposit: {
            id: components["schemas"]["Id"];
            reference: components["schemas"]["ProviderReference"];
            /** @description As the provider gave it, so perhaps no id of ours. */
            player_id: string;
            amount: components["schemas"]["Payment"];
            received_at: components["schemas"]["Time"];
            /** @enum {string} */
            cause: "unknown_player" | "account_closed" | "self_excluded" | "cooling_off" | "suspended" | "unverified" | "region_blocked" | "underage" | "over_budget" | "balance_limit";
            /** @description What chargebacks and refunds have left of it. */
            in_suspense: components["schemas"]["Amount"];
        };
        SuspensePage: {
            items: components["schemas"]["SuspenseDeposit"][];
            next: components["schemas"]["NextCursor"];
        };
        /** @enum {string} */
        Hold: "large" | "recent_deposits" | "unverified" | "underage" | "region_blocked" | "suspended" | "debt" | "flagged" | "analysis" | "taken_back";
        RefusedEvent: {
            id: components["schemas"]["Id"];
            /**
             * @description `taken` if a later delivery of the same body was accepted.
             * @enum {string}
             */
            status: "open" | "taken" | "dismissed";
            /** @description Of the problem that the provider was given. */
            code: string;
            detail: string;
            /** @description As it came, with `?` for a byte that is not text. */
            body: string;
            deliveries: number;
            first_at: components["schemas"]["Time"];
            last_at: components["schemas"]["Time"];
        };
        RefusedEventPage: {
            items: components["schemas"]["RefusedEvent"][];
            next: components["schemas"]["NextCursor"];
        };
        /** @description Every field of `PlayerAccount`, and more. */
        PlayerFile: {
            id: components["schemas"]["PlayerAccount"]["id"];
            username: components["schemas"]["PlayerAccount"]["username"];
            created_at: components["schemas"]["PlayerAccount"]["created_at"];
            closed_at: components["schemas"]["PlayerAccount"]["closed_at"];
            terms_version: components["schemas"]["PlayerAccount"]["terms_version"];
            verified: components["schemas"]["PlayerAccount"]["verified"];
            birth_date: components["schemas"]["PlayerAccount"]["birth_date"];
            region: components["schemas"]["PlayerAccount"]["region"];
            self_excluded_until: components["schemas"]["PlayerAccount"]["self_excluded_until"];
            cooling_off_until: components["schemas"]["PlayerAccount"]["cooling_off_until"];
            suspended: components["schemas"]["PlayerAccount"]["suspended"];
            /** @description All that stops them from staking, playing or chatting. Age and region are judged by their verified home, and `over_budget` by the smallest stake. */
            blocks: ("closed" | "suspended" | "charged_back" | "silenced" | "self_excluded" | "cooling_off" | "unverified" | "underage" | "region_blocked" | "terms_not_accepted" | "over_budget")[];
            /** @description In years, while verified. */
            age: number | null;
            /** @description Where they hold a seat now. */
            match_id: components["schemas"]["Id"] | null;
            /** @description When the last verdict on their identity was made. */
            verification_at: components["schemas"]["Time"] | null;
            silenced_until: components["schemas"]["Time"] | null;
            /** @description The staff's latest decision behind each of these, while it stands. */
            decisions: {
                verification: components["schemas"]["StaffDecision"] | null;
                suspension: components["schemas"]["StaffDecision"] | null;
                self_exclusion: components["schemas"]["StaffDecision"] | null;
                silence: components["schemas"]["StaffDecision"] | null;
            };
            /** @description The chargebacks, on any of the person's accounts, that keep them from staking. `amount` leaves out what has been reversed. */
            chargeback_block: {
                count: number;
                amount: components["schemas"]["Amount"];
                items: components["schemas"]["Chargeback"][];
            } | null;
            /** @description Those that are known to be the same person's. */
            other_accounts: {
                player: components["schemas"]["PlayerCard"];
                available: components["schemas"]["Amount"];
                owed: components["schemas"]["Amount"];
            }[];
            budgets: components["schemas"]["Budgets"];
            /** @description The person's open and confirmed flags. */
            flags: components["schemas"]["Flag"][];
            balance: {
                available: components["schemas"]["Amount"];
                in_play: components["schemas"]["Amount"];
                withdrawing: components["schemas"]["Amount"];
                owed: components["schemas"]["Amount"];
                /** @description On all their accounts. */
                owed_by_person: components["schemas"]["Amount"];
            };
            /** @description The latest 20 that were credited, and the latest 20 that were not. */
            deposits: components["schemas"]["FileDeposit"][];
            withdrawals: components["schemas"]["StaffWithdrawal"][];
            goodwill: components["schemas"]["Proposal"][];
        };
        Chargeback: {
            reference: components["schemas"]["ProviderReference"];
            deposit_reference: components["schemas"]["ProviderReference"];
            amount: components["schemas"]["Amount"];
            received_at: components["schemas"]["Time"];
            /** @description How much of it. */
            reversed: components["schemas"]["Amount"];
            /** @description The account that it was made on, while it keeps the person from staking. */
            blocks: components["schemas"]["Id"] | null;
        };
        FileDeposit: {
            id: components["schemas"]["Id"];
            reference: components["schemas"]["ProviderReference"];
            amount: components["schemas"]["Payment"];
            received_at: components["schemas"]["Time"];
            /** @description Why it went to suspense. Null if it was credited. */
            cause: components["schemas"]["SuspenseDeposit"]["cause"] | null;
            in_suspense: components["schemas"]["Amount"];
            chargebacks: components["schemas"]["Chargeback"][];
            /** @description At the provider, without an order of ours. */
            refunded: components["schemas"]["Amount"];
            /** @description Refunds from suspense that finance ordered. */
            refund_orders: components["schemas"]["Withdrawal"][];
        };
        ProposalRequest: {
            /** @enum {string} */
            kind: "transfer" | "goodwill" | "withdrawal_outcome" | "restitution";
            reason: components["schemas"]["StaffReason"];
            /**
             * @description Where a `transfer` takes the money from. `owed` raises the player's debt.
             * @enum {string}
             */
            debit?: "wallet" | "owed" | "house" | "cash" | "fees" | "bank" | "provider_fees" | "equity";
            /**
             * @description Where a `transfer` puts it. `owed` lowers the player's debt.
             * @enum {string}
             */
            credit?: "wallet" | "owed" | "house" | "cash" | "fees" | "bank" | "provider_fees" | "equity";
            /** @description For `goodwill`, and a `transfer` with `wallet` or `owed`. */
            player_id?: components["schemas"]["Id"];
            /** @description For `transfer` and `goodwill`. */
            amount?: components["schemas"]["Payment"];
            /** @description Optional: the transaction that a `transfer` corrects. */
            corrects?: components["schemas"]["Id"];
            /** @description For `goodwill`. */
            match_id?: components["schemas"]["Id"];
            /** @description For `restitution`. */
            flag_id?: components["schemas"]["Id"];
            /** @description Optional, for `restitution`: of the one that the member was shown. */
            digest?: string;
            /** @description For `withdrawal_outcome`. */
            withdrawal_id?: components["schemas"]["Id"];
            /**
             * @description For `withdrawal_outcome`.
             * @enum {string}
             */
            outcome?: "paid" | "failed";
            /**
             * Format: date
             * @description Optional: the UTC day on which the posting counts, in a period that is still open. Without it, the day of the approval. Not for `restitution`.
             */
            date?: string;
            /** @description Optional, for `transfer` and `withdrawal_outcome`. */
            reference?: components["schemas"]["ProviderReference"];
        };
        ProposalDecision: {
            approved: boolean;
            reason: components["schemas"]["StaffReason"];
            /** @description Of the restitution that the approver was shown. By default, of the one that was proposed. */
            digest?: string;
        };
        ProposalPage: {
            items: components["schemas"]["Proposal"][];
            next: components["schemas"]["NextCursor"];
        };
        PaymentEvent: {
            /** @description `deposit.succeeded`, `deposit.refunded`, `chargeback.created`, `chargeback.reversed`, `withdrawal.paid`, `withdrawal.failed`, `refund.paid` or `refund.failed`. Any other is ignored, and needs no other field. */
            type: string;
            /** @description When it happened, in RFC 3339, and the same in each repeat. A chargeback that is stamped later than a reversal under its reference is a new one. */
            timestamp?: string;
            data?: {
                amount: components["schemas"]["Payment"];
                /** @description That of the books, in any letter case. */
                currency: string;
                /** @description Of the deposit, the refund or the chargeback. Optional in an order's outcome. */
                reference?: components["schemas"]["ProviderReference"];
                /** @description Required by a deposit. */
                player_id?: string;
                /** @description Required by a refund, a chargeback and its reversal. */
                deposit_reference?: components["schemas"]["ProviderReference"];
                /** @description Required by an order's outcome. */
                id?: components["schemas"]["Id"];
                /** @description Identifies a reversal among those of its chargeback, and counts once. */
                reversal_reference?: components["schemas"]["ProviderReference"];
            };
        };
        WithdrawalOrder: {
            /** @constant */
            type: "withdrawal.requested";
            timestamp: components["schemas"]["Time"];
            data: {
                id: components["schemas"]["Id"];
                amount: components["schemas"]["Payment"];
                currency: string;
                /** @description If true, move no real money. */
                sandbox: boolean;
                player_id: components["schemas"]["Id"];
                /** @description Of the player's last 100 credited deposits, those not wholly refunded or charged back, newest first. */
                deposit_references: components["schemas"]["ProviderReference"][];
            };
        };
        RefundOrder: {
            /** @constant */
            type: "refund.requested";
            timestamp: components["schemas"]["Time"];
            data: {
                id: components["schemas"]["Id"];
                amount: components["schemas"]["Payment"];
                currency: string;
                /** @description If true, move no real money. */
                sandbox: boolean;
                deposit_reference: components["schemas"]["ProviderReference"];
            };
        };
        /** @description A classic duel that `seat` can win by force, with exactly one first move. */
        Puzzle: {
            /** @description Send it with each move. */
            id: string;
            /** @description 1 is the easiest. */
            grade: number;
            /** @description The player's. */
            seat: components["schemas"]["SeatNumber"];
            /** @description The player's moves from the start to the goal. */
            win_in: number;
            /** @description Those still to make. */
            moves_left: number;
            /** @description How many of `moves` lead up to the puzzle. */
            start_ply: number;
            /** @description The game so far. Its length is the `ply` of the next move. */
            moves: components["schemas"]["Move"][];
            position: components["schemas"]["Position"];
        };
        PuzzleMove: {
            /** @description The puzzle's. */
            id: string;
            ply: number;
            move: string;
        };
        Daily: {
            /** Format: date */
            day: string;
            ends_at: components["schemas"]["Time"];
            solved: boolean;
            /** @description Today's. */
            mistakes: number;
            /** @description Days solved in a row, up to today or yesterday. */
            streak: number;
            best_streak: number;
            puzzle: components["schemas"]["Puzzle"];
            /** @description Yesterday's puzzle, played to its end. Null if nobody asked for one that day. */
            yesterday: components["schemas"]["Puzzle"] | null;
        };
        DailyVerdict: {
            /** Format: date */
            day: string;
            ends_at: components["schemas"]["Time"];
            solved: boolean;
            /** @description Today's. */
            mistakes: number;
            /** @description Days solved in a row, up to today or yesterday. */
            streak: number;
            best_streak: number;
            puzzle: components["schemas"]["Puzzle"];
            /** @description Yesterday's puzzle, played to its end. Null if nobody asked for one that day. */
            yesterday: components["schemas"]["Puzzle"] | null;
            /** @enum {string} */
            verdict: "right" | "wrong" | "solved";
            /** @description The defence's move, after `right`. */
            reply: components["schemas"]["Move"] | null;
        };
        Rush: {
            /** @enum {string} */
            status: "playing" | "ended";
            /**
             * @description Why it ended.
             * @enum {unknown}
             */
            reason: "time" | "mistakes" | "resigned" | "cleared" | null;
            remaining_ms: components["schemas"]["Milliseconds"];
            /** @description Puzzles solved. */
            score: number;
            mistakes: number;
            mistakes_left: number;
            /** @description The player's best score, this run included. */
            best: number;
            /** @description Null once it has ended. */
            puzzle: components["schemas"]["Puzzle"] | null;
        };
        RushVerdict: {
            /** @enum {string} */
            status: "playing" | "ended";
            /**
             * @description Why it ended.
             * @enum {unknown}
             */
            reason: "time" | "mistakes" | "resigned" | "cleared" | null;
            remaining_ms: components["schemas"]["Milliseconds"];
            /** @description Puzzles solved. */
            score: number;
            mistakes: number;
            mistakes_left: number;
            /** @description The player's best score, this run included. */
            best: number;
            /** @description Null once it has ended. */
            puzzle: components["schemas"]["Puzzle"] | null;
            /** @enum {string} */
            verdict: "right" | "wrong" | "solved";
            /** @description The defence's move, after `right`. */
            reply: components["schemas"]["Move"] | null;
        };
        RushScores: {
            own: {
                score: number;
                started_at: components["schemas"]["Time"];
            }[];
            /** @description Each player's best. */
            board: {
                player_id: components["schemas"]["Id"];
                username: components["schemas"]["Username"];
                score: number;
                reached_at: components["schemas"]["Time"];
            }[];
        };
        /** @description The game to wait for. */
        TicketRequest: {
            stake: components["schemas"]["Amount"];
            mode?: components["schemas"]["Mode"];
            format?: components["schemas"]["Format"];
            clock?: components["schemas"]["Clock"];
        };
        /** @description A place in the queue. */
        Ticket: {
            stake: components["schemas"]["Amount"];
            mode: components["schemas"]["Mode"];
            format: components["schemas"]["Format"];
            clock: components["schemas"]["Clock"];
            waited_ms: components["schemas"]["Milliseconds"];
            arena_id: components["schemas"]["Id"] | null;
            /** @description The lobby whose ready check it has led to. */
            match_id: components["schemas"]["Id"] | null;
        };
        Queue: {
            ticket: components["schemas"]["Ticket"] | null;
            /** @description The 20 games that most people are waiting for, among the 1,000 oldest tickets. Your own counts too. */
            waiting: {
                stake: components["schemas"]["Amount"];
                mode: components["schemas"]["Mode"];
                format: components["schemas"]["Format"];
                clock: components["schemas"]["Clock"];
                players: number;
            }[];
        };
        Cancellation: {
            /** @description False if there was no ticket. */
            cancelled: boolean;
        };
        /**
         * @description What a rating is called.
         * @enum {string}
         */
        RankName: "iron" | "bronze" | "silver" | "gold" | "sapphire" | "emerald" | "diamond" | "master" | "grandmaster";
        /** @description A rank, and the rating at which it begins. */
        Rank: {
            name: components["schemas"]["RankName"];
            /** @description Null for the lowest. */
            from: number | null;
        };
        /** @description A player's rating now. */
        PlayerRating: {
            player_id: string;
            username: string;
            rating: number;
            rank: components["schemas"]["RankName"];
        };
        /** @description A seat before the match, if that changed ratings, and otherwise now. The computer has only a name, and a closed account nothing. Nor has any seat before a match from the queue or an arena starts. */
        SeatRating: {
            seat: number;
            player_id: string | null;
            username: string | null;
            rating: number | null;
            rank: components["schemas"]["RankName"] | null;
            /** @description Null until a rated match is won or drawn. */
            change: number | null;
            after: {
                rating: number;
                rank: components["schemas"]["RankName"];
            } | null;
        };
        /** @description The ratings at a table. */
        MatchRatings: {
            id: string;
            rated: boolean;
            seats: components["schemas"]["SeatRating"][];
        };
        /** @description A line of a leaderboard. In a season, `rating` is the one after the player's last game in it. */
        BoardEntry: {
            place: components["schemas"]["Place"];
            player_id: string;
            username: string;
            rating: number;
            rank: components["schemas"]["RankName"];
            /** @description The rating gained in the season. Null on the board of ratings. */
            gain: number | null;
            wins: number;
            draws: number;
            losses: number;
        };
        /** @description A calendar month in UTC. */
        Season: {
            /** @description The month, as YYYY-MM. */
            id: string;
            /** Format: date-time */
            starts_at: string;
            /**
             * Format: date-time
             * @description The first instant of the next.
             */
            ends_at: string;
            current: boolean;
            /** @description How many are listed. */
            players: number;
            /** @description Its first line. */
            leader: components["schemas"]["BoardEntry"] | null;
        };
        /** @description A page of a board: by score, then by more wins, then by the older account. */
        Leaderboard: {
            season: components["schemas"]["Season"] | null;
            /** @description How many are listed. */
            players: number;
            /** @description The caller's line, on whichever page it is. */
            me: components["schemas"]["BoardEntry"] | null;
            items: components["schemas"]["BoardEntry"][];
            /** @description The cursor of the next page. */
            next: string | null;
        };
        /** @description A finished game, from one player's side. */
        PublicGame: {
            id: string;
            mode: string;
            format: string;
            clock: string;
            rated: boolean;
            /** Format: date-time */
            ended_at: string;
            seat: number;
            /** @enum {string} */
            result: "win" | "draw" | "loss" | "void";
            reason: string;
            seats: components["schemas"]["SeatRating"][];
        };
        /** @description What any player may know of another. The counts are of rated games. */
        Profile: {
            id: string;
            username: string;
            /** Format: date-time */
            created_at: string;
            rating: number;
            rank: components["schemas"]["RankName"];
            next_rank: components["schemas"]["Rank"] | null;
            peak: number;
            place: components["schemas"]["Place"];
            games: number;
            wins: number;
            draws: number;
            losses: number;
            /** @description The rating after up to 200 games, evenly spread from the first to the last, and after the latest 20 corrections. */
            history: {
                game: number;
                /** @description What a restitution changed the rating by, some time after `game`. */
                correction?: number;
                /** Format: date-time */
                at: string;
                rating: number;
                rank: components["schemas"]["RankName"];
            }[];
            /** @description The last 24 that the player took part in, newest first. */
            seasons: {
                /** @description The month, as YYYY-MM. */
                id: string;
                place: components["schemas"]["Place"];
                rating: number;
                rank: components["schemas"]["RankName"];
                gain: number;
                wins: number;
                draws: number;
                losses: number;
            }[];
            /** @description Up to 20, newest first. */
            recent_games: components["schemas"]["PublicGame"][];
        };
        /** @description From 1. Equal scores share a place. Null for a player who is not listed. */
        Place: number | null;
        /** @description SHA-256. */
        Hash: string;
        /** @description The first 8 bytes of the SHA-256 of the raw public key. */
        KeyId: string;
        /** @description Ed25519, over the rest of the object as compact JSON with sorted keys. */
        Signature: string;
        Keys: {
            keys: {
                id: components["schemas"]["KeyId"];
                /** @description Whether this node signs with it. */
                signs: boolean;
                pem: string;
            }[];
        };
        Head: {
            /** @constant */
            type: "barricade.head";
            /** @constant */
            version: 1;
            entry: number;
            hash: components["schemas"]["Hash"];
            sealed_at: components["schemas"]["Time"];
            currency: string;
            sandbox: boolean;
            key_id: components["schemas"]["KeyId"];
            signature: components["schemas"]["Signature"];
        };
        ReceiptEvent: {
            seq: number;
            /** @description Microseconds since the match's `created_at`. */
            at_us: number;
            /** @enum {unknown} */
            kind: "started" | "moved" | "eliminated" | "undone" | "paused" | "resumed" | "ended";
            turn?: components["schemas"]["SeatNumber"];
            remaining_ms?: components["schemas"]["Milliseconds"];
            seat?: components["schemas"]["SeatNumber"];
            ply?: number;
            used_ms?: components["schemas"]["Milliseconds"];
            move?: components["schemas"]["Move"];
            cause?: string;
            symptom_ms?: number;
            away_s?: number[];
            outcome?: string;
            reason?: string;
            winners?: components["schemas"]["SeatNumber"][];
        };
        ReceiptMatch: {
            id: components["schemas"]["Id"];
            /** Format: date-time */
            created_at: string;
            players: components["schemas"]["Id"][];
            stake: components["schemas"]["Amount"];
            fee_bps: number;
            mode: components["schemas"]["Mode"];
            format: components["schemas"]["Format"];
            clock: components["schemas"]["Clock"];
            seat_count: number;
            rules_version: number;
            turn_ms: components["schemas"]["Milliseconds"];
            reconnect_ms: components["schemas"]["Milliseconds"];
            ready_ms: components["schemas"]["Milliseconds"];
            rtt_max_ms: components["schemas"]["Milliseconds"];
            silence_ms: components["schemas"]["Milliseconds"];
            return_ms: components["schemas"]["Milliseconds"];
            outage_void_ms: components["schemas"]["Milliseconds"];
            events: components["schemas"]["ReceiptEvent"][];
        };
        ReceiptTransaction: {
            id: components["schemas"]["Id"];
            /** @enum {unknown} */
            kind: "payout" | "refund";
            key: string;
            pot_id: components["schemas"]["Id"];
            /** Format: date-time */
            posted_at: string;
            transfers: {
                line: number;
                debit_kind: string;
                debit_id: components["schemas"]["Id"];
                credit_kind: string;
                credit_id?: components["schemas"]["Id"];
                amount: components["schemas"]["Amount"];
            }[];
        };
        /** @description `usernames`, `players` and `payouts` are by seat. A free game has no transaction. */
        Receipt: {
            /** @constant */
            type: "barricade.receipt";
            /** @constant */
            version: 1;
            currency: string;
            sandbox: boolean;
            usernames: (string | null)[];
            result: {
                outcome: string;
                reason: string;
                winners: components["schemas"]["Id"][];
                pot: components["schemas"]["Amount"];
                fee: components["schemas"]["Amount"];
                payouts: components["schemas"]["Amount"][];
            };
            match: components["schemas"]["ReceiptMatch"];
            transaction: components["schemas"]["ReceiptTransaction"] | null;
            seal: {
                entry: number;
                hash: components["schemas"]["Hash"];
                sealed_at: components["schemas"]["Time"];
                match_hash: components["schemas"]["Hash"];
                transaction_hash: components["schemas"]["Hash"] | null;
            };
            key_id: components["schemas"]["KeyId"];
            signature: components["schemas"]["Signature"];
        };
        Report: {
            report: string;
            currency: string;
            columns: string[];
            items: {
                [key: string]: string | number | null;
            }[];
        };
        AuditRun: {
            id: components["schemas"]["Id"];
            started_at: components["schemas"]["Time"];
            finished_at: components["schemas"]["Time"];
            /** @description How many were checked. */
            transactions: number;
            /** @description Likewise. */
            matches: number;
            /** @description 0 if the books held. */
            findings: number;
            first_findings: string[];
        };
        AuditPage: {
            items: components["schemas"]["AuditRun"][];
            next: components["schemas"]["NextCursor"];
        };
        /** @description The matches that started in a period, on all the person's accounts. `in_play` less `net` is what a loss budget counts as used. */
        ActivityPeriod: {
            matches: number;
            played_ms: number;
            staked: components["schemas"]["Amount"];
            /**
             * Format: int64
             * @description Minor units won, less those staked, in matches that have ended.
             */
            net: number;
            in_play: components["schemas"]["Amount"];
        };
        /** @description The last 24 hours, 7 days and 30 days, and all time. */
        Activity: {
            day: components["schemas"]["ActivityPeriod"];
            week: components["schemas"]["ActivityPeriod"];
            month: components["schemas"]["ActivityPeriod"];
            all: components["schemas"]["ActivityPeriod"];
        };
        /** @description Null is no limit. */
        Limit: components["schemas"]["Amount"] | null;
        Budget: {
            limit: components["schemas"]["Limit"];
            /** @description The net loss in the period, with a live match counted as lost, or the deposits in it, on all the person's accounts. Null for `stake`. */
            used: components["schemas"]["Amount"] | null;
            /** @description A looser limit that is waiting out its 24 hours. */
            pending: {
                limit: components["schemas"]["Limit"];
                from: components["schemas"]["Time"];
            } | null;
        };
        /** @description Periods are rolling: 24 hours, 7 days and 30 days. */
        Budgets: {
            stake: components["schemas"]["Budget"];
            loss_day: components["schemas"]["Budget"];
            loss_week: components["schemas"]["Budget"];
            loss_month: components["schemas"]["Budget"];
            deposit_day: components["schemas"]["Budget"];
            deposit_week: components["schemas"]["Budget"];
            deposit_month: components["schemas"]["Budget"];
        };
        Block: {
            id: components["schemas"]["Id"];
            blocked: boolean;
        };
        BlockPage: {
            items: {
                id: components["schemas"]["Id"];
                username: components["schemas"]["ShownName"];
            }[];
            next: components["schemas"]["NextCursor"];
        };
        Restitution: {
            /** @description The cheat. */
            player: components["schemas"]["PlayerCard"];
            /** @description Stands for the games, the amounts and who pays. Send it with the proposal or the approval. */
            digest: string;
            /** @description What the victims get: `fees`, `wallets` and `owed` together. */
            amount: components["schemas"]["Amount"];
            /** @description The part that comes out of revenue. */
            fees: components["schemas"]["Amount"];
            /** @description What is taken from the balances of the cheat's accounts. */
            wallets: {
                player: components["schemas"]["PlayerCard"];
                amount: components["schemas"]["Amount"];
            }[];
            /** @description What those cannot cover, and the cheat will owe. */
            owed: components["schemas"]["Amount"];
            /** @description The change of the cheat's rating. */
            rating: number;
            victims: {
                player: components["schemas"]["PlayerCard"];
                games: number;
                amount: components["schemas"]["Amount"];
                rating: number;
            }[];
            /** @description Each losing seat of up to 500 games, oldest first. */
            losses: {
                match_id: components["schemas"]["Id"];
                player_id: components["schemas"]["Id"];
                ended_at: components["schemas"]["Time"];
                arena: boolean;
                lost: components["schemas"]["Amount"];
                goodwill: components["schemas"]["Amount"];
                amount: components["schemas"]["Amount"];
                rating: number;
            }[];
            /** @description The player has won further games, which another proposal can return. */
            more: boolean;
            pending: components["schemas"]["Proposal"] | null;
            /** @description `pending` cannot be approved: its amounts have changed, or its flag is cleared. Reject it, and propose again. */
            outdated: boolean;
            /** @description The person's 20 largest that are held. */
            withdrawals: components["schemas"]["StaffWithdrawal"][];
            /** @description The player's latest 20 restitutions that were approved or rejected. */
            decided: components["schemas"]["Proposal"][];
        };
        RestitutionNotice: {
            id: components["schemas"]["Id"];
            at: components["schemas"]["Time"];
            amount: components["schemas"]["Amount"];
            /** @description The points that were given back. */
            rating: number;
            games: number;
            /** @description The latest 20 of the games. */
            match_ids: components["schemas"]["Id"][];
        };
        /** @description Games that you lost to a cheat have been put right, or you have seen that elsewhere. Read `GET /v1/me/notices`. */
        RestitutionMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "restitution";
        };
        Info: {
            /** @description Whether the money is play money. */
            sandbox: boolean;
            currency: string;
            /** @description The currency's: with 2, an amount of 500 is written 5.00. */
            decimals: number;
            stake_min: components["schemas"]["Amount"];
            stake_max: components["schemas"]["Amount"];
            /** @description The fee, in hundredths of a percent of the pot. */
            fee_bps: number;
            terms: {
                version: string;
                url: string | null;
            };
            /** @description Whose ID tokens are accepted. */
            issuers: {
                issuer: string;
                client_ids: string[];
            }[];
            formats: {
                format: components["schemas"]["Format"];
                seats: number;
                modes: components["schemas"]["Mode"][];
                /** @description It may be played for a stake here. */
                staked: boolean;
            }[];
            turn_ms: number;
            reconnect_ms: number;
            /**
             * @description Whose page `POST /v1/deposits` leads to, if any.
             * @enum {unknown}
             */
            cashier: "provider" | "sandbox" | null;
            /**
             * @description The same for `POST /v1/me/verification`.
             * @enum {unknown}
             */
            identity_check: "provider" | "sandbox" | null;
            support_url: string | null;
        };
        /** @description Opaque. */
        Id: string;
        /**
         * Format: int64
         * @description Minor units: 500 is 5.00. Send plain digits: `500.0`, `5e2` and `"500"` are refused.
         */
        Amount: number;
        /** @description A duration, counted from when the server sent it. */
        Milliseconds: number;
        /**
         * Format: date-time
         * @description RFC 3339, in UTC.
         */
        Time: string;
        /** @description Seat 0 moves first. Numbers are provisional until the start, which draws them at random. */
        SeatNumber: number;
        /** @description Unique whatever its case. */
        Username: string;
        /** @description A file and a rank. */
        Square: string;
        /** @description The south-west square of the four around its centre, then `h` or `v`. */
        Wall: string;
        /** @description A square for the pawn, a wall, a smash (`xe3h`), a shift (`e3h>c5v`), `-` for a turn that the server skipped, or in fog `?` for a wall that the viewer has not seen. */
        Move: string;
        /** @enum {string} */
        Mode: "classic" | "center" | "flag" | "fog" | "hammer" | "shifting";
        /**
         * @description `teams` plays only `classic` and `center`.
         * @enum {string}
         */
        Format: "duel" | "teams" | "four";
        /**
         * @description `turn` gives `turn_ms` for each turn, and carries nothing over. The others give each seat a bank for the whole game, and with a stake `turn_ms` still limits each turn.
         * @enum {string}
         */
        Clock: "turn" | "3m" | "5m" | "10m";
        /**
         * @description `open` → `readying` → `playing` (↔ `paused`) → `ended`. A failed ready check goes back to `open`. A lobby that everyone left is `closed`.
         * @enum {string}
         */
        Status: "open" | "readying" | "playing" | "paused" | "ended" | "closed";
        /**
         * Format: uri
         * @description The socket of the node that owns the match.
         */
        SocketUrl: string;
        /** @description An error, as in RFC 9457. */
        Problem: {
            /** @constant */
            type: "about:blank";
            /** @description The status's name. */
            title: string;
            status: number;
            /** @description Stable, for programs. Each response lists its own. */
            code: string;
            /** @description For people. The wording may change. */
            detail: string;
            /** @description With `not_eligible`: every reason that applies. */
            reasons?: components["schemas"]["Reason"][];
            /** @description With a move that the rules refuse: how many came before it. */
            ply?: number;
            /** @description With `silenced`: when it ends. */
            silenced_until?: components["schemas"]["Time"];
        };
        Player: {
            id: components["schemas"]["Id"];
            username: components["schemas"]["Username"];
        };
        /**
         * @description `opponent_blocked`: either has blocked the other, the two persons have reached their daily cap of staked games, or they are one person and the game is staked or rated. `signed_out`: the account signed out everywhere, or of its last token. `balance_limit`: a win might not fit in the wallet. `ready_check_wait`: three ready checks were failed within 10 minutes, the last under 30 s ago.
         * @enum {string}
         */
        ReasonCode: "insufficient_funds" | "stake_out_of_range" | "already_seated" | "unverified" | "underage" | "region_blocked" | "terms_not_accepted" | "self_excluded" | "cooling_off" | "suspended" | "over_budget" | "opponent_blocked" | "staking_paused" | "balance_limit" | "ready_check_wait" | "signed_out";
        Reason: {
            code: components["schemas"]["ReasonCode"];
            /** @description What the player can do about it. */
            detail: string;
        };
        Seat: {
            seat: components["schemas"]["SeatNumber"];
            /** @description Until a match from the queue or an arena starts, every seat but your own has `p_0`, which is nobody's. */
            player_id: components["schemas"]["Id"];
            username: components["schemas"]["ShownName"];
            /** @description Its level, if the computer has this seat. */
            computer?: number;
            /** @description What is left for the whole game. Only in a match view, on a clock with a bank. */
            bank_ms?: components["schemas"]["Milliseconds"];
            /** @description Only during play, and only from the node that owns the match. */
            connected?: boolean;
            /** @description Comes with `connected`: the time left to come back, or null while connected. */
            remaining_ms?: components["schemas"]["Milliseconds"] | null;
        };
        /** @description All that a client needs to draw the board and offer moves. In fog, until the end, it is the board as the viewer has seen it. */
        Position: {
            /** @description By seat; null once it is out. */
            pawns: (components["schemas"]["Square"] | null)[];
            walls: components["schemas"]["Wall"][];
            /** @description By seat. */
            walls_left: number[];
            /** @description By seat, the squares to reach next. */
            goals: components["schemas"]["Square"][][];
            /** @description In `flag`, by seat: whether it has picked its flag up. */
            flags?: boolean[];
            /** @description In `hammer`, by seat. */
            smashes_left?: number[];
            /** @description In `shifting`, by seat. */
            shifts_left?: number[];
            /** @description In `shifting`, by seat: the walls that it may shift. */
            own_walls?: components["schemas"]["Wall"][][];
            /** @description Of the seat to move, or in hints of their `seat`; empty after the end. */
            legal_moves: components["schemas"]["Move"][];
        };
        Result: {
            /** @enum {string} */
            outcome: "win" | "draw" | "void";
            /** @enum {string} */
            reason: "goal" | "timeout" | "resigned" | "abandoned" | "repetition" | "no_moves" | "move_cap" | "incident" | "operator";
            /** @description Empty unless the outcome is `win`. */
            winners: components["schemas"]["SeatNumber"][];
        };
        /** @description `pot` is `fee` plus the payouts. A draw or a void has no fee. */
        Settlement: {
            pot: components["schemas"]["Amount"];
            fee: components["schemas"]["Amount"];
            /** @description Only those who are paid. */
            payouts: {
                seat: components["schemas"]["SeatNumber"];
                amount: components["schemas"]["Amount"];
            }[];
        };
        /** @description A lobby, and the match that it becomes. Its terms never change. */
        Match: {
            id: components["schemas"]["Id"];
            status: components["schemas"]["Status"];
            stake: components["schemas"]["Amount"];
            mode: components["schemas"]["Mode"];
            format: components["schemas"]["Format"];
            clock: components["schemas"]["Clock"];
            /** @description The time for one turn. */
            turn_ms: number;
            /** @description How long a player may stay away. */
            reconnect_ms: number;
            quote: components["schemas"]["Quote"];
            private: boolean;
            /** @description What others need to join a private lobby. Shown only to its players. */
            code?: string;
            created_at: components["schemas"]["Time"];
            socket_url: components["schemas"]["SocketUrl"];
            /** @description The last event that this view includes; 0 before the start. */
            seq: number;
            seats: components["schemas"]["Seat"][];
            /** @description In the format `four`: who is out, in order. */
            eliminated?: {
                seat: components["schemas"]["SeatNumber"];
                /** @enum {string} */
                reason: "timeout" | "resigned" | "abandoned";
                /** @description How many moves came before. */
                ply: number;
            }[];
            /** @description Its length is the `ply` of the next move. */
            moves: components["schemas"]["Move"][];
            /** @description The seat to move; null before the start and after the end. */
            turn: components["schemas"]["SeatNumber"] | null;
            /** @description What is left of the turn; null when `turn` is. */
            remaining_ms: components["schemas"]["Milliseconds"] | null;
            /** @description Null before the start. */
            position: components["schemas"]["Position"] | null;
            result: components["schemas"]["Result"] | null;
            settlement: components["schemas"]["Settlement"] | null;
            /** @description In `teams` and `four`: the seat whose resignation, timeout or absence ended the match. */
            forfeited_by?: components["schemas"]["SeatNumber"];
            /**
             * @description What brought its players together.
             * @enum {string}
             */
            origin: "lobby" | "queue" | "arena" | "rematch";
            /** @description Whether a win or a draw changes ratings. */
            rated: boolean;
            /** @description With `code`: a link that opens the lobby in a browser. */
            invite_url?: string;
            /** @description The match that this one follows. */
            rematch_of?: components["schemas"]["Id"];
        };
        Hints: {
            /** @description Of a match. */
            id?: components["schemas"]["Id"];
            /** @description Of a match: its last event, whatever the `ply`. */
            seq?: number;
            /** @description How many moves led to this position. */
            ply: number;
            /** @description Who is to move; null at the end. */
            turn: components["schemas"]["SeatNumber"] | null;
            /** @description Whose `legal_moves` and `effects` these are; null at the end, or if the seat asked for is out. */
            seat: components["schemas"]["SeatNumber"] | null;
            /** @description Null unless the game ended in this position. */
            result: components["schemas"]["Result"] | null;
            position: components["schemas"]["Position"];
            /** @description By seat, the steps of one shortest way to a win, ignoring pawns; null once it is out. In `flag` it leads out and home again. */
            paths: (components["schemas"]["Square"][] | null)[];
            /** @description For each legal wall, smash and shift: by seat, the steps that it would add to the shortest way. A smash or a shift may take steps off. */
            effects: {
                [key: string]: number[];
            };
        };
        MatchPage: {
            items: components["schemas"]["Match"][];
            next: components["schemas"]["NextCursor"];
        };
        /** @description A username, `[closed]` once the account has been erased, `[hidden]` before a paired match starts, or `Computer` and its level. */
        ShownName: components["schemas"]["Username"] | "[closed]" | "[hidden]" | string;
        /** @description An ISO 3166 country or subdivision. Either case is read, and upper case is sent. */
        Region: string;
        PlayerAccount: {
            id: components["schemas"]["Id"];
            /** @description Null once erased. */
            username: components["schemas"]["Username"] | null;
            created_at: components["schemas"]["Time"];
            closed_at: components["schemas"]["Time"] | null;
            /** @description The last version accepted. */
            terms_version: string | null;
            verified: boolean;
            birth_date: string | null;
            region: components["schemas"]["Region"] | null;
            /** @description Null unless it is running. */
            self_excluded_until: components["schemas"]["Time"] | null;
            /** @description Null unless it is running. */
            cooling_off_until: components["schemas"]["Time"] | null;
            suspended: boolean;
        };
        /** @description An amount above zero. */
        Payment: components["schemas"]["Amount"];
        /** @description The provider's name for a payment: one line of up to 255 bytes, compared exactly. */
        ProviderReference: string;
        Decision: {
            approved: boolean;
            reason: components["schemas"]["StaffReason"];
        };
        /** @description Fields that do not apply are left out. */
        Proposal: {
            id: components["schemas"]["Id"];
            /** @enum {string} */
            status: "pending" | "approved" | "rejected";
            /** @enum {string} */
            kind: "transfer" | "goodwill" | "withdrawal_outcome" | "restitution";
            reason: components["schemas"]["StaffReason"];
            /** @enum {string} */
            debit?: "wallet" | "owed" | "house" | "cash" | "fees" | "bank" | "provider_fees" | "equity";
            /** @enum {string} */
            credit?: "wallet" | "owed" | "house" | "cash" | "fees" | "bank" | "provider_fees" | "equity";
            player_id?: components["schemas"]["Id"];
            /** @description 0 only for a restitution that returns no money. */
            amount: components["schemas"]["Amount"];
            flag_id?: components["schemas"]["Id"];
            /** @description How many a restitution returns. */
            games?: number;
            corrects?: components["schemas"]["Id"];
            match_id?: components["schemas"]["Id"];
            withdrawal_id?: components["schemas"]["Id"];
            /** @enum {string} */
            outcome?: "paid" | "failed";
            reference?: components["schemas"]["ProviderReference"];
            /** Format: date */
            date?: string;
            proposer: string;
            proposed_at: components["schemas"]["Time"];
            decider?: string;
            decided_at?: components["schemas"]["Time"];
            /** @description What the approval posted. */
            transaction_id?: components["schemas"]["Id"];
        };
        Intervention: {
            id: components["schemas"]["Id"];
            /** @enum {string} */
            kind: "incident" | "void" | "drain";
            /** @enum {string} */
            status: "waiting" | "active" | "ended" | "rejected";
            node: components["schemas"]["Id"] | null;
            match_id: components["schemas"]["Id"] | null;
            reason: components["schemas"]["StaffReason"];
            proposer: string;
            proposed_at: components["schemas"]["Time"];
            /** @description The second member. */
            approver: string | null;
            began_at: components["schemas"]["Time"] | null;
            ended_at: components["schemas"]["Time"] | null;
            /** @description Null if it ended with its match or its node. */
            ended_by: string | null;
        };
        /** @description Why, for the log: one line of up to 1,000 bytes. */
        StaffReason: string;
        Transfer: {
            debit: string;
            credit: string;
            amount: components["schemas"]["Amount"];
        };
        Transaction: {
            id: components["schemas"]["Id"];
            kind: string;
            posted_at: components["schemas"]["Time"];
            /**
             * Format: date
             * @description The UTC day on which it counts: that of `posted_at`, unless its proposal had a date.
             */
            date: string;
            /** @description Of a stake, a payout or a refund. */
            match_id: string | null;
            /** @description The provider's. */
            reference: string | null;
            /** @description Of a posting by hand: why, and who proposed and approved it. */
            memo: string | null;
            /** @description An earlier transaction. */
            corrects: string | null;
            /** @description Of goodwill: the match that it is for. */
            goodwill_match_id?: string | null;
            transfers: components["schemas"]["Transfer"][];
        };
        PlayerCard: {
            id: components["schemas"]["Id"];
            username: components["schemas"]["ShownName"];
            suspended: boolean;
            /** @description A chargeback keeps them from staking. */
            charged_back: boolean;
            /** @description Self-excluded or cooling off. Only in a search, and not for the role ops. */
            on_break?: boolean;
            closed: boolean;
            /** @description Where they hold a seat now. */
            match_id: string | null;
            /** @description Its level, if this is a seat of the computer's, which has no account. */
            computer?: number;
        };
        MatchCard: {
            id: components["schemas"]["Id"];
            status: components["schemas"]["Status"];
            stake: components["schemas"]["Amount"];
            created_at: components["schemas"]["Time"];
            /** @description By seat. */
            players: components["schemas"]["PlayerCard"][];
            result: components["schemas"]["Result"] | null;
            mode: components["schemas"]["Mode"];
            format: components["schemas"]["Format"];
            clock: components["schemas"]["Clock"];
            /** @description The seat whose resignation, timeout or absence ended the match. */
            forfeited_by: components["schemas"]["SeatNumber"] | null;
            /** @description How many were made. Only in the evidence for a flag. */
            moves?: number;
        };
        /** @description One line of chat. */
        ChatLine: {
            id: components["schemas"]["Id"];
            seat: components["schemas"]["SeatNumber"];
            player_id: components["schemas"]["Id"];
            username: components["schemas"]["ShownName"];
            /** @description As it was sent. Show it as text, never as markup. */
            text: string;
            at: components["schemas"]["Time"];
        };
        Arena: {
            id: components["schemas"]["Id"];
            /** @description Plain text. */
            name: string;
            /**
             * @description While `finishing`, the time is up and the last games are being played.
             * @enum {string}
             */
            status: "upcoming" | "running" | "finishing" | "finished" | "cancelled";
            mode: components["schemas"]["Mode"];
            clock: components["schemas"]["Clock"];
            starts_at: components["schemas"]["Time"];
            ends_at: components["schemas"]["Time"];
            duration_ms: components["schemas"]["Milliseconds"];
            starts_in_ms: components["schemas"]["Milliseconds"] | null;
            remaining_ms: components["schemas"]["Milliseconds"] | null;
            players: number;
            winner: {
                id: components["schemas"]["Id"];
                username: components["schemas"]["ShownName"];
            } | null;
            my_status?: components["schemas"]["EntryStatus"];
        };
        /** @enum {string} */
        EntryStatus: "active" | "paused" | "left";
        ArenaStanding: {
            /** @description By score, then wins, then who reached the score first, then who joined first. */
            place: number;
            player_id: components["schemas"]["Id"];
            username: components["schemas"]["ShownName"];
            rating: number;
            status: components["schemas"]["EntryStatus"];
            /** @description The game being played. */
            match_id: components["schemas"]["Id"] | null;
            score: number;
            wins: number;
            scored_at: components["schemas"]["Time"] | null;
            /** @description The points of each game, oldest first. */
            sheet: number[];
            streak: number;
            /** @description What the next win would score. */
            next_win: number;
        };
        ArenaStandingPage: {
            items: components["schemas"]["ArenaStanding"][];
            next: string | null;
        };
        ArenaGame: {
            id: components["schemas"]["Id"];
            status: components["schemas"]["Status"];
            seats: {
                seat: components["schemas"]["SeatNumber"];
                player_id: components["schemas"]["Id"];
                username: components["schemas"]["ShownName"];
                /** @description Null until it is scored, and for a game that does not count. */
                points: number | null;
            }[];
        };
        /** @description What a win would settle as. */
        Quote: {
            pot: components["schemas"]["Amount"];
            fee: components["schemas"]["Amount"];
            /** @description Per winner. */
            payout: components["schemas"]["Amount"];
        };
        /** @description The `cursor` of the next page, or null on the last. */
        NextCursor: string | null;
        /** @description The first message, within 10 s. Answered by `welcome`, or by `error` and a close. Other messages may follow it without waiting. */
        AuthMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "auth";
            token: string;
        };
        /** @description Takes the player's seat for this socket. Answered by `state` or `redirect`; or, given `after`, by the events since and `synced` if that is shorter. A pending `ready_check` is repeated. Without a seat, in a public match that has started, it makes the socket a spectator, on any node. */
        AttachMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "attach";
            id: components["schemas"]["Id"];
            /** @description The last `seq` that the client has. */
            after?: number | null;
            /** @description If another socket is present in the seat, it keeps it, and this one gets `superseded`. */
            if_vacant?: boolean | null;
            /** @description Each event that gives this seat the turn also carries `position`, `paths` and `effects`, as they were then. So do `state` and `synced` on its turn. */
            hints?: boolean | null;
        };
        /** @description The answer to each `ping`. */
        PongMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "pong";
            /** @description The ping's own number. Any other is ignored. */
            n: number;
        };
        /** @description Confirms a `ready_check`. If the pings are not through yet, it waits for them. */
        ReadyMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "ready";
            id: components["schemas"]["Id"];
        };
        /** @description Answered by `moved` to everyone, or `error` to the sender. Sending one's own accepted move again repeats its `moved` to the sender alone, also after the end. */
        MoveMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "move";
            id: components["schemas"]["Id"];
            /** @description The number of moves made before this one. */
            ply: number;
            /** @description A `Move`, in either case; a wall may also have its `h` or `v` first. */
            move: string;
        };
        /** @description Gives the match up. Allowed out of turn. Answered by `ended`, or by `eliminated` if others play on. On one device it resigns the seat to move. */
        ResignMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "resign";
            id: components["schemas"]["Id"];
        };
        /** @description Asks for hints on a match that the sender is playing on this node. Answered by `hints`, or else `not_live`. */
        AskHintsMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "hints";
            id: components["schemas"]["Id"];
            /** @description Show the position after this many moves. By default, the latest. */
            ply?: number;
            /** @description Whose moves to list, as if it were their turn. By default, the seat to move. */
            seat?: components["schemas"]["SeatNumber"];
            /** @description In fog, show only what this seat had seen. Until the end it must be the caller's own. */
            seen_by?: components["schemas"]["SeatNumber"];
        };
        /** @description Takes back the sender's last move and all that followed it, if no other account is in the match. Answered by `undone`. */
        UndoMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "undo";
            id: components["schemas"]["Id"];
        };
        /** @description Answered by `lobbies`, and from then on `lobby_listed` and `lobby_unlisted`. */
        SubscribeMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "subscribe";
            /** @enum {string} */
            topic: "lobbies" | "arena";
            /** @description With `arena`: which one. It replaces any other. */
            id?: components["schemas"]["Id"];
        };
        /** @description Answered by `unsubscribed`. */
        UnsubscribeMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "unsubscribe";
            /** @enum {string} */
            topic: "lobbies" | "arena";
        };
        /** @description What a client sends: one JSON object per text message, of at most 16 KiB. */
        ClientMessage: components["schemas"]["AuthMessage"] | components["schemas"]["AttachMessage"] | components["schemas"]["PongMessage"] | components["schemas"]["ReadyMessage"] | components["schemas"]["MoveMessage"] | components["schemas"]["ResignMessage"] | components["schemas"]["UndoMessage"] | components["schemas"]["AskHintsMessage"] | components["schemas"]["SubscribeMessage"] | components["schemas"]["UnsubscribeMessage"] | components["schemas"]["DetachMessage"];
        /** @description From `not_playing` on, these are a move's refusals in the order checked. */
        SocketErrorCode: string & ("bad_json" | "bad_field" | "bad_amount" | "unknown_type" | "unauthorized" | "token_expired" | "signed_out" | "rate_limited" | "already_authenticated" | "unavailable" | "busy" | "not_found" | "unknown_arena" | "not_live" | "forbidden" | "not_seated" | "watching_too_many" | "gallery_full" | "lobby_closed" | "not_attached" | "no_ready_check" | "no_undo" | "nothing_to_undo" | "backlog" | "damaged_match" | "not_playing" | "stale_ply" | "not_your_turn" | "bad_move" | "wrong_mode" | "unreachable" | "no_walls_left" | "no_smashes_left" | "no_shifts_left" | "no_such_wall" | "not_your_wall" | "same_place" | "wall_overlaps" | "wall_crosses" | "wall_seals" | "wall_blocked");
        /** @description The answer to `auth`. */
        WelcomeMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "welcome";
            player: components["schemas"]["Player"];
            /** @description Where the player holds a seat now. */
            match_id: components["schemas"]["Id"] | null;
        };
        /** @description Answer with `pong`. Three come on attach and at a ready check, then one every 5 s while seated or subscribed, and otherwise every 30 s. */
        PingMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "ping";
            n: number;
            /** @description The lowest of the seat's last three round trips, once there is one. */
            rtt_ms?: number;
        };
        /** @description The answer to `attach`. The events after `match.seq` follow as they happen. */
        StateMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "state";
            id: components["schemas"]["Id"];
            match: components["schemas"]["Match"];
            position?: components["schemas"]["Hints"]["position"];
            paths?: components["schemas"]["Hints"]["paths"];
            effects?: components["schemas"]["Hints"]["effects"];
        };
        /** @description Ends the events that `attach` with `after` replayed. Those carry the clock as it was then; this has it as it is now. */
        SyncedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "synced";
            id: components["schemas"]["Id"];
            last_seq: number;
            status: components["schemas"]["Status"];
            /** @description The seat to move; null before the start and after the end. */
            turn: components["schemas"]["SeatNumber"] | null;
            /** @description What is left of the turn; null when `turn` is. */
            remaining_ms: components["schemas"]["Milliseconds"] | null;
            position?: components["schemas"]["Hints"]["position"];
            paths?: components["schemas"]["Hints"]["paths"];
            effects?: components["schemas"]["Hints"]["effects"];
        };
        /** @description Another node owns the match: attach there. */
        RedirectMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "redirect";
            id: components["schemas"]["Id"];
            socket_url: components["schemas"]["SocketUrl"];
        };
        /** @description A newer socket holds the seat now. This one stays open, and hears no more of the match. */
        SupersededMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "superseded";
            id: components["schemas"]["Id"];
        };
        /** @description To a socket that was superseded: the one that took its seat has closed or gone silent. Attach to take the seat back. */
        VacatedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "vacated";
            id: components["schemas"]["Id"];
        };
        /** @description Someone took or lost a seat before the start. */
        LobbyMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "lobby";
            id: components["schemas"]["Id"];
            match: components["schemas"]["Match"];
        };
        /** @description The lobby is full. Show the figures, and send `ready` in time. */
        ReadyCheckMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "ready_check";
            id: components["schemas"]["Id"];
            stake: components["schemas"]["Amount"];
            pot: components["schemas"]["Amount"];
            fee: components["schemas"]["Amount"];
            /** @description Per winner. */
            payout: components["schemas"]["Amount"];
            remaining_ms: components["schemas"]["Milliseconds"];
        };
        /** @description A player lost their seat before the start, at no cost. When a change to an account is the cause, every socket of the lobby's players gets this, attached or not. A `lobby` follows on those that are attached. In a lobby from the queue or an arena, another player's id is `p_0`. */
        UnseatedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "unseated";
            id: components["schemas"]["Id"];
            player_id: components["schemas"]["Id"];
            code: ("not_ready" | "connection_not_ready" | "abandoned") | components["schemas"]["ReasonCode"] | "not_eligible";
        };
        /** @description The stakes are in escrow, the seats are final and the first turn runs. */
        StartedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "started";
            id: components["schemas"]["Id"];
            /** @constant */
            seq: 1;
            seats: components["schemas"]["Seat"][];
            turn: components["schemas"]["SeatNumber"];
            remaining_ms: components["schemas"]["Milliseconds"];
            position?: components["schemas"]["Hints"]["position"];
            paths?: components["schemas"]["Hints"]["paths"];
            effects?: components["schemas"]["Hints"]["effects"];
        };
        /** @description A move was made. */
        MovedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "moved";
            id: components["schemas"]["Id"];
            seq: components["schemas"]["Seq"];
            /** @description The number of moves made before this one. */
            ply: number;
            seat: components["schemas"]["SeatNumber"];
            move: components["schemas"]["Move"];
            /** @description Only in fog: others' walls that this move has shown the viewer. */
            seen?: components["schemas"]["Wall"][];
            /** @description On a clock with a bank: what is left of the mover's. */
            bank_ms?: components["schemas"]["Milliseconds"];
            /** @description Who moves next; null if this move ends the game, and then `ended` follows. */
            turn: components["schemas"]["SeatNumber"] | null;
            /** @description Of the next turn; 0 if there is none. */
            remaining_ms: components["schemas"]["Milliseconds"];
            position?: components["schemas"]["Hints"]["position"];
            paths?: components["schemas"]["Hints"]["paths"];
            effects?: components["schemas"]["Hints"]["effects"];
        };
        /** @description A seat is out, and the others play on. Its player may keep watching, or join another game. */
        EliminatedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "eliminated";
            id: components["schemas"]["Id"];
            seq: components["schemas"]["Seq"];
            seat: components["schemas"]["SeatNumber"];
            /** @enum {string} */
            reason: "timeout" | "resigned" | "abandoned";
            turn: components["schemas"]["SeatNumber"];
            remaining_ms: components["schemas"]["Milliseconds"];
            position?: components["schemas"]["Hints"]["position"];
            paths?: components["schemas"]["Hints"]["paths"];
            effects?: components["schemas"]["Hints"]["effects"];
        };
        /** @description Answers `hints`. It is no event: its `seq` names the last one. */
        HintsMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "hints";
            id: components["schemas"]["Hints"]["id"];
            seq: components["schemas"]["Hints"]["seq"];
            ply: components["schemas"]["Hints"]["ply"];
            turn: components["schemas"]["Hints"]["turn"];
            seat: components["schemas"]["Hints"]["seat"];
            result: components["schemas"]["Hints"]["result"];
            position: components["schemas"]["Hints"]["position"];
            paths: components["schemas"]["Hints"]["paths"];
            effects: components["schemas"]["Hints"]["effects"];
        };
        /** @description Moves were taken back. */
        UndoneMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "undone";
            id: components["schemas"]["Id"];
            seq: components["schemas"]["Seq"];
            /** @description How many moves stand. */
            ply: number;
            turn: components["schemas"]["SeatNumber"];
            remaining_ms: components["schemas"]["Milliseconds"];
            position?: components["schemas"]["Hints"]["position"];
            paths?: components["schemas"]["Hints"]["paths"];
            effects?: components["schemas"]["Hints"]["effects"];
        };
        /** @description Another player went or came back. */
        PresenceMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "presence";
            id: components["schemas"]["Id"];
            seat: components["schemas"]["SeatNumber"];
            connected: boolean;
            /** @description Their time left to come back; null once connected. */
            remaining_ms: components["schemas"]["Milliseconds"] | null;
        };
        /** @description The clocks have stopped, through no fault of the players. While the database is away the pause cannot be stored, and has only `id` and `cause`. */
        PausedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "paused";
            id: components["schemas"]["Id"];
            seq?: components["schemas"]["Seq"];
            /** @enum {string} */
            cause: "crash" | "database" | "stall" | "network" | "disconnect" | "operator" | "handover" | "awaiting_player";
            turn?: components["schemas"]["SeatNumber"];
            /** @description What the turn will resume with. */
            remaining_ms?: components["schemas"]["Milliseconds"];
        };
        /** @description Play goes on. */
        ResumedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "resumed";
            id: components["schemas"]["Id"];
            seq: components["schemas"]["Seq"];
            turn: components["schemas"]["SeatNumber"];
            remaining_ms: components["schemas"]["Milliseconds"];
            position?: components["schemas"]["Hints"]["position"];
            paths?: components["schemas"]["Hints"]["paths"];
            effects?: components["schemas"]["Hints"]["effects"];
        };
        /** @description The match is over and the money has moved. The socket is free to attach elsewhere. */
        EndedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "ended";
            id: components["schemas"]["Id"];
            seq: components["schemas"]["Seq"];
            result: components["schemas"]["Result"];
            settlement: components["schemas"]["Settlement"];
            /** @description In `teams` and `four`: the seat whose resignation, timeout or absence ended the match. */
            forfeited_by?: components["schemas"]["SeatNumber"];
        };
        /** @description A message was refused, and changed nothing. The socket stays open, except after `signed_out`, `rate_limited` with no `id`, or an `auth` with a bad token or no database to check it. */
        ErrorMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "error";
            /** @description The `id` of that message, if it had one. */
            id?: string;
            code: components["schemas"]["SocketErrorCode"];
            /** @description For people. */
            detail: string;
            /** @description The `ply` of that message, if it had one. */
            ply?: number;
        };
        /** @description The answer to `subscribe`: the first page of `GET /v1/lobbies`, which the next two messages keep current. */
        LobbiesMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "lobbies";
            items: components["schemas"]["Match"][];
            next: components["schemas"]["NextCursor"];
        };
        /** @description A lobby came onto the first page, or changed there. */
        LobbyListedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "lobby_listed";
            id: components["schemas"]["Id"];
            match: components["schemas"]["Match"];
        };
        /** @description A lobby filled, closed or was pushed off the first page. */
        LobbyUnlistedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "lobby_unlisted";
            id: components["schemas"]["Id"];
        };
        /** @description The answer to `unsubscribe`. */
        UnsubscribedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "unsubscribed";
            /** @enum {string} */
            topic: "lobbies" | "arena";
        };
        /** @description What the server sends. Clients ignore types and fields that they do not know. */
        ServerMessage: components["schemas"]["WelcomeMessage"] | components["schemas"]["PingMessage"] | components["schemas"]["StateMessage"] | components["schemas"]["SyncedMessage"] | components["schemas"]["RedirectMessage"] | components["schemas"]["SupersededMessage"] | components["schemas"]["VacatedMessage"] | components["schemas"]["LobbyMessage"] | components["schemas"]["ReadyCheckMessage"] | components["schemas"]["UnseatedMessage"] | components["schemas"]["StartedMessage"] | components["schemas"]["MovedMessage"] | components["schemas"]["EliminatedMessage"] | components["schemas"]["UndoneMessage"] | components["schemas"]["HintsMessage"] | components["schemas"]["PresenceMessage"] | components["schemas"]["PausedMessage"] | components["schemas"]["ResumedMessage"] | components["schemas"]["EndedMessage"] | components["schemas"]["ErrorMessage"] | components["schemas"]["LobbiesMessage"] | components["schemas"]["LobbyListedMessage"] | components["schemas"]["LobbyUnlistedMessage"] | components["schemas"]["UnsubscribedMessage"] | components["schemas"]["MissedMessage"] | components["schemas"]["WalletChangedMessage"] | components["schemas"]["AccountChangedMessage"] | components["schemas"]["RestitutionMessage"] | components["schemas"]["PairedMessage"] | components["schemas"]["RequeuedMessage"] | components["schemas"]["TicketWithdrawnMessage"] | components["schemas"]["ResultSeenMessage"] | components["schemas"]["CalledMessage"] | components["schemas"]["AwaitingHostMessage"] | components["schemas"]["UnqueuedMessage"] | components["schemas"]["ChatMessage"] | components["schemas"]["DetachedMessage"] | components["schemas"]["ArenaMessage"] | components["schemas"]["ArenaPausedMessage"] | components["schemas"]["RematchMessage"] | components["schemas"]["ConnectionMessage"];
        /** @description Messages without a `seq`, such as `paired` and `chat`, may have been lost. Read again what you show. */
        MissedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "missed";
        };
        /** @description Your balance, a deposit or a withdrawal may have changed. Read them again. */
        WalletChangedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "wallet_changed";
        };
        /** @description Your verification, terms, breaks or suspension may have changed. Read them again. */
        AccountChangedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "account_changed";
        };
        /** @description Your ticket has led to a ready check. Attach, and confirm. */
        PairedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "paired";
            id: components["schemas"]["Id"];
            socket_url?: components["schemas"]["SocketUrl"];
            arena_id?: components["schemas"]["Id"];
        };
        /** @description Someone else left or failed the ready check, and you wait on at the front. */
        RequeuedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "requeued";
            id: components["schemas"]["Id"];
        };
        /** @description In place of `ready_check`, when a private lobby is full and its host is away. Earlier confirmations no longer count. A new check begins when the host attaches, and after `remaining_ms` they are unseated. */
        AwaitingHostMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "awaiting_host";
            id: components["schemas"]["Id"];
            remaining_ms: number;
        };
        /** @description To every socket of a private lobby's host: `username` has taken its last seat. Attach, for the ready check. */
        CalledMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "called";
            id: components["schemas"]["Id"];
            username: string;
        };
        /** @description The match's result is no longer among your notices. */
        ResultSeenMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "result_seen";
            id: components["schemas"]["Id"];
        };
        /** @description You gave a ticket back, perhaps on another device. Read the queue again. */
        TicketWithdrawnMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "ticket_withdrawn";
        };
        /** @description You have lost your ticket. */
        UnqueuedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "unqueued";
            /** @description `abandoned`, `arena_over`, or a reason for not being eligible. */
            code: string;
        };
        /** @description A line was stored. It goes to every socket of its writer, and of each player who has not muted the match and is not parted from them by a block. After `missed` or a reconnect, read the chat again. */
        ChatMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "chat";
            id: components["schemas"]["Id"];
            line: components["schemas"]["ChatLine"];
        };
        /** @description Stops watching a match. Answered by `detached`. */
        DetachMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "detach";
            id: components["schemas"]["Id"];
        };
        /** @description The socket does not watch this match, and hears no more of it. */
        DetachedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "detached";
            id: components["schemas"]["Id"];
        };
        /** @description The arena that the socket subscribes to, whole, after each change. */
        ArenaMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "arena";
            id: components["schemas"]["Id"];
            arena: components["schemas"]["Arena"];
            standings: components["schemas"]["ArenaStandingPage"];
            /** @description Up to ten in play, of the best placed. */
            games: components["schemas"]["ArenaGame"][];
            me: components["schemas"]["ArenaStanding"] | null;
        };
        /** @description You lost your ticket, or were busy elsewhere when it was due. Join again to resume. */
        ArenaPausedMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "arena_paused";
            id: components["schemas"]["Id"];
        };
        RematchMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "rematch";
            /** @description The match that has ended. */
            id: components["schemas"]["Id"];
            /** @enum {string} */
            status: "none" | "offered" | "agreed" | "declined";
            lobby_id: components["schemas"]["Id"] | null;
            /** @description Who has consented. */
            accepted: components["schemas"]["Id"][];
            declined_by: components["schemas"]["Id"] | null;
            /** @description A player who is in another game, which ends an offer. */
            playing_elsewhere: components["schemas"]["Id"] | null;
        };
        /** @description In a ready check, to a player who has yet to pass it. */
        ConnectionMessage: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "connection";
            id: components["schemas"]["Id"];
            /** @description The median of the last three round trips. */
            rtt_ms: number;
            /** @description The most that passes. */
            rtt_max_ms: number;
        };
        /** @description 1 at `started`, and one more with each event that has it. Such an event is committed before it is sent. */
        Seq: number;
        StaffMember: {
            id: components["schemas"]["Id"];
            name: string;
            /** @enum {string} */
            role: "finance" | "auditor" | "ops" | "support";
        };
        StaffLogEntry: {
            id: components["schemas"]["Id"];
            at: components["schemas"]["Time"];
            /** @description A member's name, or `command by USER as DATABASE_USER`. */
            actor: string;
            /** @description What was acted on and how, such as `player.suspend`. Later versions add more. */
            action: string;
            /** @description The id of what was acted on, or a member's name. */
            subject: string | null;
            /** @description Plain text, as it was given. Escape it before showing it as HTML. A read has `none given`. */
            reason: string;
            /** @enum {string} */
            kind: "change" | "read";
            /** @description Whose it is, if the subject is a withdrawal, a deposit or a proposal. */
            player_id: components["schemas"]["Id"] | null;
            /** @description The match, if the subject is its goodwill or an intervention in it. */
            match_id: components["schemas"]["Id"] | null;
        };
        StaffLogPage: {
            items: components["schemas"]["StaffLogEntry"][];
            next: components["schemas"]["NextCursor"];
        };
        PlayersFound: {
            items: components["schemas"]["PlayerCard"][];
            /** @description Others fit too. */
            more: boolean;
        };
        MatchCardPage: {
            items: components["schemas"]["MatchCard"][];
            next: components["schemas"]["NextCursor"];
        };
        Timeline: {
            id: components["schemas"]["Id"];
            status: components["schemas"]["Status"];
            stake: components["schemas"]["Amount"];
            created_at: components["schemas"]["Time"];
            /** @description By seat. */
            players: components["schemas"]["PlayerCard"][];
            result: components["schemas"]["Result"] | null;
            now: components["schemas"]["Time"];
            turn_ms: components["schemas"]["Milliseconds"];
            reconnect_ms: components["schemas"]["Milliseconds"];
            rtt_max_ms: components["schemas"]["Milliseconds"];
            /** @description Oldest first. */
            entries: components["schemas"]["TimelineEntry"][];
            mode: components["schemas"]["Mode"];
            format: components["schemas"]["Format"];
            clock: components["schemas"]["Clock"];
            /** @description The seat whose resignation, timeout or absence ended the match. */
            forfeited_by: components["schemas"]["SeatNumber"] | null;
            goodwill_left: components["schemas"]["GoodwillLeft"];
        };
        /** @description Fields that do not apply are left out. */
        TimelineEntry: {
            /** @description For a move, accepted or refused: when it was received. */
            at: components["schemas"]["Time"];
            /** @enum {string} */
            kind: "started" | "moved" | "eliminated" | "undone" | "paused" | "resumed" | "ended" | "deadline" | "refused" | "untimely" | "delayed" | "attached" | "detached" | "silent" | "heard" | "slow" | "connected" | "dropped" | "posting" | "proposal" | "intervention";
            seat?: components["schemas"]["SeatNumber"];
            /** @description Of an event. */
            seq?: number;
            /** @description Of a move, as sent. Of `undone`: how many moves stand. */
            ply?: number;
            /** @description If refused: the start of the client's own text, with any byte outside printable ASCII as \xNN. Absent for a resignation. While a match in fog is live, a wall or a refused move is `?`. */
            move?: string;
            /** @description Of the turn. */
            used_ms?: number;
            /** @description Until the deadline. Below zero if it had passed. */
            left_ms?: number;
            turn?: components["schemas"]["SeatNumber"];
            /** @description For the next move. */
            remaining_ms?: number;
            deadline_at?: components["schemas"]["Time"];
            /** @description Of a pause. */
            cause?: string;
            /** @description How long before the pause the trouble began. */
            symptom_ms?: number;
            /** @description Of the ending. */
            outcome?: string;
            /** @description Of the ending or an elimination, or of the deadline that brought it. */
            reason?: string;
            winners?: components["schemas"]["SeatNumber"][];
            /** @description Of the match, when the note was made. */
            status?: components["schemas"]["Status"];
            /** @description The error's code. For `detached`: `closed`, `superseded` or `handed_over`. */
            code?: string;
            /** @description The WebSocket's, from whichever side closed first. */
            close_code?: number;
            /** @description The address is not that of the seat's last socket. */
            new_address?: boolean;
            /** @description Since the socket was last heard. */
            quiet_ms?: number;
            /** @description Left to come back. */
            return_ms?: number;
            /** @description From a move's receipt to its announcement. */
            delay_ms?: number;
            /** @description Over the life of the socket. */
            round_trips?: {
                count: number;
                mean_ms: number;
                max_ms: number;
                last_ms: number[];
            };
            /** @description The kind of the notes that were dropped. */
            of?: string;
            /** @description How many were dropped. */
            count?: number;
            transaction?: components["schemas"]["Transaction"];
            proposal?: components["schemas"]["Proposal"];
            intervention?: components["schemas"]["Intervention"];
        };
        /** @description By seat: what it lost, less the goodwill that is paid or waits for approval. */
        GoodwillLeft: components["schemas"]["Amount"][];
        MatchGoodwill: {
            /** @description By seat. */
            players: components["schemas"]["PlayerCard"][];
            goodwill_left: components["schemas"]["GoodwillLeft"];
            /** @description The latest 100, newest first. */
            items: components["schemas"]["Proposal"][];
        };
        IdentityEvent: {
            /** @description `identity.verified` or `identity.revoked`. Any other is ignored, and needs no other field. */
            type: string;
            /**
             * Format: date-time
             * @description When the verdict was made. The latest counts, whatever the order of delivery.
             */
            timestamp?: string;
            data?: {
                player_id: components["schemas"]["Id"];
                /**
                 * Format: date
                 * @description Required by `identity.verified`.
                 */
                birth_date?: string;
                /** @description Required by `identity.verified`. */
                region?: components["schemas"]["Region"];
                /** @description The provider's id for the human. Restrictions follow it from account to account. */
                person_id?: string | null;
            };
        };
        Wallet: {
            currency: string;
            available: components["schemas"]["Amount"];
            /** @description In escrow for the current match. */
            in_play: components["schemas"]["Amount"];
            /** @description What a chargeback, a refund or a restitution could not take, on all of the person's accounts. Deposits repay it first. */
            owed: components["schemas"]["Amount"];
        };
        /** @description One transaction, as the wallet saw it. */
        StatementLine: {
            id: components["schemas"]["Id"];
            /** @enum {string} */
            kind: "play_money" | "stake" | "payout" | "refund" | "deposit" | "chargeback" | "chargeback_reversal" | "deposit_refund" | "debt_repayment" | "withdrawal" | "withdrawal_returned" | "goodwill" | "restitution" | "manual";
            match_id: components["schemas"]["Id"] | null;
            /**
             * Format: int64
             * @description Minor units gained; negative for money that left.
             */
            amount: number;
            /** @description What was available afterwards. */
            balance: components["schemas"]["Amount"];
            posted_at: components["schemas"]["Time"];
        };
        StatementPage: {
            items: components["schemas"]["StatementLine"][];
            next: components["schemas"]["NextCursor"];
        };
        /** @description `wallet:PLAYER_ID`, `escrow:MATCH_ID` or `revenue:fees`. */
        Account: string;
        /** @description Money leaves `debit` and reaches `credit`. */
        LedgerLine: {
            transaction_id: components["schemas"]["Id"];
            /** @enum {string} */
            kind: "stake" | "payout" | "refund";
            debit: components["schemas"]["Account"];
            credit: components["schemas"]["Account"];
            amount: components["schemas"]["Amount"];
            posted_at: components["schemas"]["Time"];
        };
        LedgerPage: {
            items: components["schemas"]["LedgerLine"][];
            next: components["schemas"]["NextCursor"];
        };
        TransactionPage: {
            items: {
                id: components["schemas"]["Id"];
                kind: string;
                posted_at: components["schemas"]["Time"];
                /** @description Of a stake, a payout or a refund. */
                match_id: string | null;
                /** @description The provider's. */
                reference: string | null;
                /** @description Of a posting by hand: why, and who proposed and approved it. */
                memo: string | null;
                date: components["schemas"]["Transaction"]["date"];
                goodwill_match_id?: components["schemas"]["Transaction"]["goodwill_match_id"];
                /** @description An earlier transaction. */
                corrects: string | null;
                transfers: components["schemas"]["Transfer"][];
                /** @description To the accounts that were asked for. */
                debits: number;
                /** @description Likewise. */
                credits: number;
            }[];
            next: components["schemas"]["NextCursor"];
            /** @description Null after the first page. */
            total: {
                /** @description May pass 2^53. */
                debits: number;
                /** @description Likewise. */
                credits: number;
            } | null;
        };
        Routes: {
            /** @description Sign in with an OpenID Connect ID token */
            "POST /v1/sign-in": {
                body: {
                    id_token: string;
                    username?: components["schemas"]["Username"] | null;
                };
                reply: components["schemas"]["SignIn"];
            };
            /** @description Sign in by name */
            "POST /v1/sandbox/sign-in": {
                body: {
                    username: components["schemas"]["Username"];
                };
                reply: components["schemas"]["SignIn"];
            };
            /** @description End this token, or all of them */
            "POST /v1/sign-out": {
                body?: {
                    /** @description Ends every token of the account. By default, false. */
                    everywhere?: boolean | null;
                };
                reply: {
                    /** @description How many tokens ended. */
                    signed_out: number;
                };
            };
            /** @description The signed-in player */
            "GET /v1/me": {
                reply: components["schemas"]["Me"];
            };
            /** @description The player's verification, terms and restrictions */
            "GET /v1/me/account": {
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description Close the account */
            "POST /v1/me/close": {
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description What each move of an ended duel gave up */
            "GET /v1/matches/{id}/review": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                query?: {
                    /** @description A private lobby's code. */
                    code?: string;
                };
                reply: components["schemas"]["ReviewedMove"][];
            };
            /** @description Tournaments */
            "GET /v1/arenas": {
                query?: {
                    /**
                     * @description `current`, the default, is all that have not finished.
                     * @enum {string}
                     */
                    status?: "current" | "upcoming" | "running" | "finished";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["ArenaPage"];
            };
            /** @description A tournament and its standings */
            "GET /v1/arenas/{arena_id}": {
                path: {
                    arena_id: components["schemas"]["Id"];
                };
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["ArenaView"];
            };
            /** @description A tournament's games */
            "GET /v1/arenas/{arena_id}/games": {
                path: {
                    arena_id: components["schemas"]["Id"];
                };
                query?: {
                    /** @enum {string} */
                    status?: "all" | "playing";
                    player_id?: components["schemas"]["Id"];
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["ArenaGamePage"];
            };
            /** @description Join or resume */
            "POST /v1/arenas/{arena_id}/join": {
                path: {
                    arena_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["ArenaView"];
            };
            /** @description Pause */
            "POST /v1/arenas/{arena_id}/pause": {
                path: {
                    arena_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["ArenaView"];
            };
            /** @description Leave */
            "POST /v1/arenas/{arena_id}/leave": {
                path: {
                    arena_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["ArenaView"];
            };
            /** @description Tournaments */
            "GET /v1/staff/arenas": {
                query?: {
                    /**
                     * @description `current`, the default, is all that have not finished.
                     * @enum {string}
                     */
                    status?: "current" | "upcoming" | "running" | "finished";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["ArenaPage"];
            };
            /** @description Schedule a tournament */
            "POST /v1/staff/arenas": {
                body: {
                    name: string;
                    mode?: components["schemas"]["Mode"];
                    clock?: components["schemas"]["Clock"];
                    /** @description Now, if left out. */
                    starts_at?: components["schemas"]["Time"];
                    /** @description From 10 seconds to 12 hours. */
                    duration_ms: number;
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["Arena"];
            };
            /** @description A tournament and its standings */
            "GET /v1/staff/arenas/{arena_id}": {
                path: {
                    arena_id: components["schemas"]["Id"];
                };
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["ArenaView"];
            };
            /** @description Cancel a tournament */
            "POST /v1/staff/arenas/{arena_id}/cancel": {
                path: {
                    arena_id: components["schemas"]["Id"];
                };
                body: {
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["Arena"];
            };
            /** @description Read a match's chat */
            "GET /v1/matches/{id}/chat": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Chat"];
            };
            /** @description Write a line */
            "POST /v1/matches/{id}/chat": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                body: {
                    /** @description Characters are code points. Control characters, line breaks and bidi embeddings, overrides and isolates are a `bad_field`. */
                    text: string;
                };
                reply: components["schemas"]["ChatLine"];
            };
            /** @description Mute a match's chat */
            "POST /v1/matches/{id}/chat/mute": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["ChatMute"];
            };
            /** @description Lift a mute */
            "POST /v1/matches/{id}/chat/unmute": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["ChatMute"];
            };
            /** @description Report a player's chat to support */
            "POST /v1/matches/{id}/chat/report": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                body: {
                    player_id: components["schemas"]["Id"];
                    /** @description Characters are code points. Control characters, line breaks and bidi embeddings, overrides and isolates are a `bad_field`. */
                    note?: string;
                };
                reply: {
                    id: components["schemas"]["Id"];
                    player_id: components["schemas"]["Id"];
                };
            };
            /** @description List reports about chat */
            "GET /v1/staff/chat-reports": {
                query?: {
                    /**
                     * @description Which to list.
                     * @default open
                     * @enum {string}
                     */
                    status?: "open" | "decided";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["ChatReportPage"];
            };
            /** @description Read a report with its context */
            "GET /v1/staff/chat-reports/{report_id}": {
                path: {
                    report_id: string;
                };
                reply: components["schemas"]["ChatReportInContext"];
            };
            /** @description Decide a report */
            "POST /v1/staff/chat-reports/{report_id}/decision": {
                path: {
                    report_id: string;
                };
                body: {
                    /** @enum {string} */
                    action: "dismiss" | "silence" | "suspend";
                    /** @description With `silence`, and only with it. */
                    days?: number;
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["ChatReport"];
            };
            /** @description Read a player's silence, reports and sanctions */
            "GET /v1/staff/players/{player_id}/conduct": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Conduct"];
            };
            /** @description Lift a silence */
            "POST /v1/staff/players/{player_id}/unsilence": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                body: {
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["Conduct"];
            };
            /** @description The player's deposits */
            "GET /v1/deposits": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: {
                    items: components["schemas"]["PlayerDeposit"][];
                    next: components["schemas"]["NextCursor"];
                };
            };
            /** @description Start a deposit */
            "POST /v1/deposits": {
                body: {
                    amount: components["schemas"]["Payment"];
                    return_url?: components["schemas"]["ReturnUrl"];
                };
                reply: {
                    id: components["schemas"]["Id"];
                    /**
                     * Format: uri
                     * @description Send the player there, and keep it out of logs. A provider takes it for 15 minutes.
                     */
                    url: string;
                };
            };
            /** @description Start an identity check */
            "POST /v1/me/verification": {
                body?: {
                    return_url?: components["schemas"]["ReturnUrl"];
                };
                reply: {
                    /**
                     * Format: uri
                     * @description Send the player there, and keep it out of logs. A provider takes it for 15 minutes.
                     */
                    url: string;
                };
            };
            /** @description Pay a started deposit with play money */
            "POST /v1/sandbox/deposits/{deposit_id}/pay": {
                path: {
                    deposit_id: components["schemas"]["Id"];
                };
                reply: {
                    /** @enum {unknown} */
                    status: "credited" | "suspense";
                };
            };
            /** @description Give your own identity verdict */
            "POST /v1/sandbox/identity": {
                body: {
                    /** @description False withdraws the verification, and needs nothing else. By default, true. */
                    verified?: boolean;
                    /** Format: date */
                    birth_date?: string;
                    region?: components["schemas"]["Region"];
                };
                reply: {
                    /** @constant */
                    status: "accepted";
                };
            };
            /** @description Report an opponent for outside help */
            "POST /v1/matches/{id}/suspicions": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                body: {
                    player_id: components["schemas"]["Id"];
                    /** @description Up to 500 characters, on one line. */
                    note?: string | null;
                };
                reply: {
                    id: components["schemas"]["Id"];
                    player_id: components["schemas"]["Id"];
                };
            };
            /** @description Fair-play flags */
            "GET /v1/staff/flags": {
                query?: {
                    status?: components["schemas"]["FlagStatus"];
                    /** @description Only the flags of this person, whatever their status. */
                    player_id?: components["schemas"]["Id"];
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["FlagPage"];
            };
            /** @description A flag with its evidence */
            "GET /v1/staff/flags/{flag_id}": {
                path: {
                    flag_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["FlagWithEvidence"];
            };
            /** @description Confirm or clear a flag */
            "POST /v1/staff/flags/{flag_id}/decision": {
                path: {
                    flag_id: components["schemas"]["Id"];
                };
                body: {
                    confirmed: boolean;
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["Flag"];
            };
            /** @description Incidents, voids and drains that operators have ordered */
            "GET /v1/staff/interventions": {
                query?: {
                    /**
                     * @description `open` is those that are `waiting` or `active`.
                     * @default all
                     * @enum {string}
                     */
                    status?: "all" | "open";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["InterventionPage"];
            };
            /** @description Approve or reject an intervention */
            "POST /v1/staff/interventions/{intervention_id}/decision": {
                path: {
                    intervention_id: components["schemas"]["Id"];
                };
                body: components["schemas"]["Decision"];
                reply: components["schemas"]["Intervention"];
            };
            /** @description Declare an incident */
            "POST /v1/staff/incidents": {
                body: {
                    reason: components["schemas"]["StaffReason"];
                    node?: components["schemas"]["Id"];
                    match_id?: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Intervention"];
            };
            /** @description Clear an incident */
            "POST /v1/staff/incidents/{intervention_id}/clear": {
                path: {
                    intervention_id: components["schemas"]["Id"];
                };
                body: {
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["Intervention"];
            };
            /** @description Void a live match */
            "POST /v1/staff/matches/{id}/void": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                body: {
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["Intervention"];
            };
            /** @description Drain a node */
            "POST /v1/staff/nodes/{node_id}/drain": {
                path: {
                    node_id: components["schemas"]["Id"];
                };
                body: {
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["Intervention"];
            };
            /** @description Pause or resume new staked play */
            "POST /v1/staff/staking": {
                body: {
                    paused: boolean;
                    reason: components["schemas"]["StaffReason"];
                };
                reply: {
                    paused: boolean;
                };
            };
            /** @description Whether the player may play for a stake */
            "GET /v1/eligibility": {
                query: {
                    stake: components["schemas"]["Amount"];
                };
                reply: components["schemas"]["Eligibility"];
            };
            /** @description The open, public lobbies */
            "GET /v1/lobbies": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["MatchPage"];
            };
            /** @description Open a lobby and take a seat */
            "POST /v1/lobbies": {
                body: components["schemas"]["Terms"];
                reply: components["schemas"]["Match"];
            };
            /** @description Take a seat */
            "POST /v1/lobbies/{id}/join": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                body?: {
                    /** @description A private lobby's code, in either case. */
                    code?: string | null;
                };
                reply: components["schemas"]["Match"];
            };
            /** @description Give up a seat before the start */
            "POST /v1/lobbies/{id}/leave": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Match"];
            };
            /** @description The lobby that a code belongs to */
            "GET /v1/invite": {
                query: {
                    /** @description In any letter case. Spaces and dashes are ignored. */
                    code: string;
                };
                reply: components["schemas"]["Match"];
            };
            /** @description Take a seat by a code */
            "POST /v1/invite/join": {
                body: {
                    code: string;
                };
                reply: components["schemas"]["Match"];
            };
            /** @description Whether a rematch is on offer */
            "GET /v1/matches/{id}/rematch": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Rematch"];
            };
            /** @description Ask for a rematch, or accept one */
            "POST /v1/matches/{id}/rematch": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Match"];
            };
            /** @description Refuse a rematch, or take your consent back */
            "POST /v1/matches/{id}/rematch/decline": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Rematch"];
            };
            /** @description What a stake would come to */
            "GET /v1/quote": {
                query: {
                    stake: components["schemas"]["Amount"];
                    format?: components["schemas"]["Format"];
                };
                reply: components["schemas"]["Quote"];
            };
            /** @description The player's matches */
            "GET /v1/me/matches": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["MatchPage"];
            };
            /** @description A lobby or a match */
            "GET /v1/matches/{id}": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                query?: {
                    /** @description A private lobby's code. */
                    code?: string;
                };
                reply: components["schemas"]["Match"];
            };
            /** @description Hints for any position */
            "POST /v1/hints": {
                body?: components["schemas"]["HintsRequest"];
                reply: components["schemas"]["Hints"];
            };
            /** @description Hints for a match */
            "GET /v1/matches/{id}/hints": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                query?: {
                    /** @description A private lobby's code. */
                    code?: string;
                    /** @description Show the position after this many moves. By default, the latest. */
                    ply?: number;
                    /** @description Whose moves to list, as if it were their turn. By default, the seat to move. */
                    seat?: components["schemas"]["SeatNumber"];
                    /** @description In fog, show only what this seat had seen. Until the end it must be the caller's own. */
                    seen_by?: components["schemas"]["SeatNumber"];
                };
                reply: components["schemas"]["Hints"];
            };
            /** @description Any lobby or match, with its moves */
            "GET /v1/staff/matches/{id}": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Match"];
            };
            /** @description List the public matches being played */
            "GET /v1/matches": {
                query?: {
                    /**
                     * @description It includes paused matches.
                     * @default playing
                     * @enum {string}
                     */
                    status?: "playing";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["LiveMatchPage"];
            };
            /** @description Upload a part of a provider's statement */
            "POST /v1/staff/statement-parts": {
                body: {
                    /** @description Any name of your own for this upload. */
                    upload: string;
                    part: number;
                    data: string;
                };
                reply: {
                    bytes: number;
                };
            };
            /** @description Reconcile an uploaded statement with the books */
            "POST /v1/staff/reconciliations": {
                body: {
                    /** @description Any name of your own for this upload. */
                    upload: string;
                    parts: number;
                    /** @description The command's options but `format`, without their leading dashes. */
                    options?: {
                        [key: string]: string;
                    };
                };
                reply: components["schemas"]["Reconciliation"];
            };
            /** @description Whether a period is reconciled, audited and solvent */
            "GET /v1/staff/periods/checks": {
                query: {
                    /**
                     * Format: date
                     * @description The last day of the period.
                     */
                    through: string;
                };
                reply: {
                    checks: {
                        /** @enum {unknown} */
                        check: "reconciled" | "audited" | "solvent";
                        passed: boolean;
                        detail: string;
                    }[];
                };
            };
            /** @description Close the books through a past day */
            "POST /v1/staff/periods": {
                body: {
                    /** Format: date */
                    through: string;
                    reason: components["schemas"]["StaffReason"];
                    override?: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["Period"];
            };
            /** @description Results and restitutions that you have not seen, and rematches that you are offered */
            "GET /v1/me/notices": {
                reply: components["schemas"]["Notices"];
            };
            /** @description Take a result off your notices, on every device */
            "POST /v1/matches/{id}/seen": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: {
                    seen: boolean;
                };
            };
            /** @description Clocks, settlements, nodes and incidents, over all nodes */
            "GET /v1/staff/overview": {
                query?: {
                    /**
                     * @description Only matches in this state.
                     * @enum {string}
                     */
                    status?: "running" | "paused";
                    /**
                     * @description Only staked, or only free, matches.
                     * @enum {string}
                     */
                    stakes?: "staked" | "free";
                    /** @description Only this node's matches. */
                    node?: components["schemas"]["Id"];
                    /** @description A match's id, a player's id or a whole username. A name that looks like an id finds both. */
                    find?: string;
                    /**
                     * @description How many matches to skip. The order changes with every move, so there is no cursor.
                     * @default 0
                     */
                    offset?: number;
                    /**
                     * @description The most matches on the page.
                     * @default 25
                     */
                    limit?: number;
                };
                reply: components["schemas"]["Overview"];
            };
            /** @description Load and latency over time, over all nodes */
            "GET /v1/staff/charts": {
                query?: {
                    /**
                     * @description How far back.
                     * @default 10m
                     * @enum {string}
                     */
                    span?: "10m" | "1h" | "6h" | "24h";
                };
                reply: components["schemas"]["Charts"];
            };
            /** @description The player's withdrawals */
            "GET /v1/withdrawals": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["WithdrawalPage"];
            };
            /** @description Withdraw money */
            "POST /v1/withdrawals": {
                body: {
                    amount: components["schemas"]["Payment"];
                };
                reply: components["schemas"]["Withdrawal"];
            };
            /** @description Withdrawals and refunds */
            "GET /v1/staff/withdrawals": {
                query?: {
                    /**
                     * @description `pending` is all that have not ended, the `held` included.
                     * @default all
                     * @enum {string}
                     */
                    status?: "all" | "pending" | "held";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["StaffWithdrawalPage"];
            };
            /** @description Approve or reject a held withdrawal */
            "POST /v1/staff/withdrawals/{withdrawal_id}/decision": {
                path: {
                    withdrawal_id: components["schemas"]["Id"];
                };
                body: {
                    approved: boolean;
                    reason: components["schemas"]["StaffReason"];
                    /** @description The holds that the approver saw. By default, those that it was last judged with. */
                    holds?: components["schemas"]["Hold"][];
                };
                reply: components["schemas"]["StaffWithdrawal"];
            };
            /** @description Deposits that wait for a refund */
            "GET /v1/staff/suspense": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["SuspensePage"];
            };
            /** @description Send a deposit in suspense back */
            "POST /v1/staff/deposits/{deposit_id}/refund": {
                path: {
                    deposit_id: components["schemas"]["Id"];
                };
                body: {
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["StaffWithdrawal"];
            };
            /** @description The provider's signed events that were refused */
            "GET /v1/staff/refused-events": {
                query?: {
                    /**
                     * @description One that has closed is kept for 90 days.
                     * @default open
                     * @enum {string}
                     */
                    status?: "open" | "all";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["RefusedEventPage"];
            };
            /** @description Close a refused event that has been dealt with */
            "POST /v1/staff/refused-events/{event_id}/dismiss": {
                path: {
                    event_id: components["schemas"]["Id"];
                };
                body: {
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["RefusedEvent"];
            };
            /** @description A player's file */
            "GET /v1/staff/players/{player_id}": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["PlayerFile"];
            };
            /** @description Suspend or reinstate a player */
            "POST /v1/staff/players/{player_id}/suspension": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                body: {
                    suspended: boolean;
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description Record a self-exclusion that a player asked for */
            "POST /v1/staff/players/{player_id}/self-exclusion": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                body: {
                    months: number;
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description Let a person stake again after chargebacks */
            "POST /v1/staff/players/{player_id}/lift-chargeback-block": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                body: {
                    /** @description The `chargeback_block.amount` that the member saw. If it is another by now, nothing is lifted. */
                    amount?: components["schemas"]["Amount"];
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description Postings by hand */
            "GET /v1/staff/proposals": {
                query?: {
                    /**
                     * @description `pending` is those that wait for a decision.
                     * @default all
                     * @enum {string}
                     */
                    status?: "all" | "pending";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["ProposalPage"];
            };
            /** @description Propose a posting by hand */
            "POST /v1/staff/proposals": {
                body: components["schemas"]["ProposalRequest"];
                reply: components["schemas"]["Proposal"];
            };
            /** @description Approve or reject a proposal */
            "POST /v1/staff/proposals/{proposal_id}/decision": {
                path: {
                    proposal_id: components["schemas"]["Id"];
                };
                body: components["schemas"]["ProposalDecision"];
                reply: components["schemas"]["Proposal"];
            };
            /** @description The payment provider's word on a deposit, a refund, a chargeback or an order */
            "POST /v1/webhooks/payments": {
                body: components["schemas"]["PaymentEvent"];
                reply: {
                    /** @enum {string} */
                    status: "credited" | "suspense" | "booked" | "waiting" | "paid" | "failed" | "ignored";
                };
            };
            /** @description Today's puzzle, and the player's streak */
            "GET /v1/puzzles/daily": {
                reply: components["schemas"]["Daily"];
            };
            /** @description Make a move in today's puzzle */
            "POST /v1/puzzles/daily/moves": {
                body: components["schemas"]["PuzzleMove"];
                reply: components["schemas"]["DailyVerdict"];
            };
            /** @description The player's latest Puzzle Rush */
            "GET /v1/puzzles/rush": {
                reply: components["schemas"]["Rush"];
            };
            /** @description Start a Puzzle Rush */
            "POST /v1/puzzles/rush": {
                reply: components["schemas"]["Rush"];
            };
            /** @description Make a move in a Puzzle Rush */
            "POST /v1/puzzles/rush/moves": {
                body: components["schemas"]["PuzzleMove"];
                reply: components["schemas"]["RushVerdict"];
            };
            /** @description End a Puzzle Rush early */
            "POST /v1/puzzles/rush/resign": {
                reply: components["schemas"]["Rush"];
            };
            /** @description The best Puzzle Rush scores */
            "GET /v1/puzzles/rush/scores": {
                reply: components["schemas"]["RushScores"];
            };
            /** @description Your ticket, and who else waits */
            "GET /v1/queue": {
                reply: components["schemas"]["Queue"];
            };
            /** @description Wait for opponents */
            "POST /v1/queue": {
                body: components["schemas"]["TicketRequest"];
                reply: components["schemas"]["Ticket"];
            };
            /** @description Give your ticket back */
            "DELETE /v1/queue": {
                reply: components["schemas"]["Cancellation"];
            };
            /** @description The ranks, lowest first */
            "GET /v1/ranks": {
                reply: {
                    items: components["schemas"]["Rank"][];
                    /** @description The cursor of the next page. */
                    next: string | null;
                };
            };
            /** @description The ratings of several players */
            "GET /v1/ratings": {
                query: {
                    /** @description Up to 100 ids, with commas between. */
                    players: string;
                };
                reply: {
                    items: components["schemas"]["PlayerRating"][];
                };
            };
            /** @description Each seat's rating, and its change */
            "GET /v1/matches/{id}/ratings": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                query?: {
                    /** @description Opens a private match to a caller without a seat. */
                    code?: string;
                };
                reply: components["schemas"]["MatchRatings"];
            };
            /** @description A profile, by name */
            "GET /v1/players": {
                query: {
                    /** @description The whole name, in any letter case. */
                    username: string;
                };
                reply: components["schemas"]["Profile"];
            };
            /** @description A profile */
            "GET /v1/players/{player_id}": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Profile"];
            };
            /** @description Players by rating, or by rating gained in a season */
            "GET /v1/leaderboard": {
                query?: {
                    /** @description A month as YYYY-MM, or `current`. Without it, the board of ratings. */
                    season?: string;
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["Leaderboard"];
            };
            /** @description The seasons, newest first */
            "GET /v1/seasons": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: {
                    items: components["schemas"]["Season"][];
                    /** @description The cursor of the next page. */
                    next: string | null;
                };
            };
            /** @description The public keys that verify receipts and heads */
            "GET /v1/keys": {
                reply: components["schemas"]["Keys"];
            };
            /** @description The signed receipt of one of your ended matches */
            "GET /v1/matches/{id}/receipt": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Receipt"];
            };
            /** @description The signed receipt of any ended match */
            "GET /v1/staff/matches/{id}/receipt": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Receipt"];
            };
            /** @description The chain's signed head */
            "GET /v1/staff/head": {
                reply: components["schemas"]["Head"];
            };
            /** @description The trial balance */
            "GET /v1/staff/reports/trial-balance": {
                query?: {
                    /**
                     * @description JSON has minor units; a table and CSV have decimal units.
                     * @default json
                     * @enum {string}
                     */
                    format?: "json" | "csv" | "table";
                    /** @description A UTC day or an RFC 3339 time, inclusive. Now, if left out. */
                    as_of?: string;
                };
                reply: components["schemas"]["Report"];
            };
            /** @description An account's entries, with a running balance */
            "GET /v1/staff/reports/statement": {
                query: {
                    /**
                     * @description JSON has minor units; a table and CSV have decimal units.
                     * @default json
                     * @enum {string}
                     */
                    format?: "json" | "csv" | "table";
                    /** @description Such as `liabilities:wallets:p_7`, or `liabilities:wallets` for all under it. */
                    account: string;
                    /** @description A UTC day or an RFC 3339 time, inclusive. */
                    from?: string;
                    /** @description Likewise. */
                    to?: string;
                };
                reply: components["schemas"]["Report"];
            };
            /** @description Fee revenue by day */
            "GET /v1/staff/reports/fees": {
                query?: {
                    /**
                     * @description JSON has minor units; a table and CSV have decimal units.
                     * @default json
                     * @enum {string}
                     */
                    format?: "json" | "csv" | "table";
                    /**
                     * Format: date
                     * @description The first UTC day.
                     */
                    from?: string;
                    /**
                     * Format: date
                     * @description The last UTC day.
                     */
                    to?: string;
                };
                reply: components["schemas"]["Report"];
            };
            /** @description A period's postings as a few entries, for the company's own books */
            "GET /v1/staff/reports/summary-journal": {
                query?: {
                    /**
                     * @description JSON has minor units; a table and CSV have decimal units.
                     * @default json
                     * @enum {string}
                     */
                    format?: "json" | "csv" | "table";
                    /**
                     * Format: date
                     * @description The first UTC day.
                     */
                    from?: string;
                    /**
                     * Format: date
                     * @description The last UTC day.
                     */
                    to?: string;
                };
                reply: components["schemas"]["Report"];
            };
            /** @description What is owed to players, against cash held */
            "GET /v1/staff/reports/solvency": {
                query?: {
                    /**
                     * @description JSON has minor units; a table and CSV have decimal units.
                     * @default json
                     * @enum {string}
                     */
                    format?: "json" | "csv" | "table";
                    /** @description A UTC day or an RFC 3339 time, inclusive. Now, if left out. */
                    as_of?: string;
                };
                reply: components["schemas"]["Report"];
            };
            /** @description Open escrow, withdrawals and suspense, oldest first */
            "GET /v1/staff/reports/aged": {
                query?: {
                    /**
                     * @description JSON has minor units; a table and CSV have decimal units.
                     * @default json
                     * @enum {string}
                     */
                    format?: "json" | "csv" | "table";
                };
                reply: components["schemas"]["Report"];
            };
            /** @description Each player's money, day by day */
            "GET /v1/staff/reports/player-days": {
                query?: {
                    /**
                     * @description JSON has minor units; a table and CSV have decimal units.
                     * @default json
                     * @enum {string}
                     */
                    format?: "json" | "csv" | "table";
                    /**
                     * Format: date
                     * @description The first UTC day.
                     */
                    from?: string;
                    /**
                     * Format: date
                     * @description The last UTC day.
                     */
                    to?: string;
                    /** @description One player's id. */
                    player?: string;
                };
                reply: components["schemas"]["Report"];
            };
            /** @description Closed periods: frozen totals beside recomputed ones */
            "GET /v1/staff/reports/periods": {
                query?: {
                    /**
                     * @description JSON has minor units; a table and CSV have decimal units.
                     * @default json
                     * @enum {string}
                     */
                    format?: "json" | "csv" | "table";
                };
                reply: components["schemas"]["Report"];
            };
            /** @description The runs of `barricade ledger audit` */
            "GET /v1/staff/audits": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["AuditPage"];
            };
            /** @description Time played and net result */
            "GET /v1/me/activity": {
                reply: components["schemas"]["Activity"];
            };
            /** @description Accept the current terms */
            "POST /v1/me/terms": {
                body: {
                    version: string;
                };
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description The player's own limits */
            "GET /v1/me/budgets": {
                reply: components["schemas"]["Budgets"];
            };
            /** @description Set some limits */
            "POST /v1/me/budgets": {
                body: {
                    stake?: components["schemas"]["Limit"];
                    loss_day?: components["schemas"]["Limit"];
                    loss_week?: components["schemas"]["Limit"];
                    loss_month?: components["schemas"]["Limit"];
                    deposit_day?: components["schemas"]["Limit"];
                    deposit_week?: components["schemas"]["Limit"];
                    deposit_month?: components["schemas"]["Limit"];
                };
                reply: components["schemas"]["Budgets"];
            };
            /** @description Withdraw a looser limit that is still pending */
            "POST /v1/me/budgets/cancel-pending": {
                body: {
                    /** @enum {string} */
                    kind: "stake" | "loss_day" | "loss_week" | "loss_month" | "deposit_day" | "deposit_week" | "deposit_month";
                };
                reply: components["schemas"]["Budgets"];
            };
            /** @description Take a short break */
            "POST /v1/me/cool-off": {
                body: {
                    days: number;
                };
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description Take a long break */
            "POST /v1/me/self-exclusion": {
                body: {
                    months: number;
                };
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description Whom the player has blocked */
            "GET /v1/me/blocks": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["BlockPage"];
            };
            /** @description Never be seated with this player */
            "POST /v1/players/{player_id}/block": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Block"];
            };
            /** @description Lift a block */
            "POST /v1/players/{player_id}/unblock": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Block"];
            };
            /** @description What would be returned to whom */
            "GET /v1/staff/flags/{flag_id}/restitution": {
                path: {
                    flag_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Restitution"];
            };
            /** @description Take a restitution off your notices, on every device */
            "POST /v1/me/restitutions/{notice_id}/seen": {
                path: {
                    notice_id: components["schemas"]["Id"];
                };
                reply: {
                    seen: boolean;
                };
            };
            /** @description Whether the process is alive */
            "GET /healthz": {
                reply: {
                    /** @constant */
                    status: "ok";
                };
            };
            /** @description Whether the node can take players */
            "GET /readyz": {
                reply: {
                    /** @constant */
                    status: "ready";
                };
            };
            /** @description This document */
            "GET /v1/openapi.json": {
                reply: Record<string, unknown>;
            };
            /** @description What a client needs before signing in */
            "GET /v1/info": {
                reply: components["schemas"]["Info"];
            };
            /** @description Whose token this is */
            "GET /v1/staff/me": {
                reply: components["schemas"]["StaffMember"];
            };
            /** @description Who changed or read what, and why */
            "GET /v1/staff/log": {
                query?: {
                    /** @description Exactly as entries have it. */
                    subject?: string;
                    /** @description In any letter case. */
                    actor?: string;
                    /**
                     * @description Both, if left out.
                     * @enum {string}
                     */
                    kind?: "change" | "read";
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["StaffLogPage"];
            };
            /** @description Find players */
            "GET /v1/staff/players": {
                query: {
                    q: string;
                };
                reply: components["schemas"]["PlayersFound"];
            };
            /** @description The matches that a player has started */
            "GET /v1/staff/players/{player_id}/matches": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["MatchCardPage"];
            };
            /** @description All that happened in a match */
            "GET /v1/staff/matches/{id}/timeline": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Timeline"];
            };
            /** @description A match's goodwill */
            "GET /v1/staff/matches/{id}/goodwill": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["MatchGoodwill"];
            };
            /** @description The identity provider's verdict on a player */
            "POST /v1/webhooks/identity": {
                body: components["schemas"]["IdentityEvent"];
                reply: {
                    /** @enum {string} */
                    status: "accepted" | "ignored";
                };
            };
            /** @description Verify a player, or withdraw that */
            "POST /v1/staff/players/{player_id}/verification": {
                path: {
                    player_id: components["schemas"]["Id"];
                };
                body: {
                    verified: boolean;
                    /** Format: date */
                    birth_date?: string;
                    region?: components["schemas"]["Region"];
                    reason: components["schemas"]["StaffReason"];
                };
                reply: components["schemas"]["PlayerAccount"];
            };
            /** @description The player's balance */
            "GET /v1/wallet": {
                reply: components["schemas"]["Wallet"];
            };
            /** @description The wallet's transactions */
            "GET /v1/wallet/statement": {
                query?: {
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["StatementPage"];
            };
            /** @description A match's ledger lines */
            "GET /v1/matches/{id}/ledger": {
                path: {
                    /** @description A lobby and its match share one id. */
                    id: components["schemas"]["Id"];
                };
                query?: {
                    /** @description A private lobby's code. */
                    code?: string;
                };
                reply: components["schemas"]["LedgerPage"];
            };
            /** @description The transactions behind a figure */
            "GET /v1/staff/transactions": {
                query?: {
                    /** @description An account such as `liabilities:wallets:p_7`, a prefix such as `liabilities`, or `surplus` for the accounts that make up that line of the solvency report. All accounts if absent. */
                    account?: string;
                    /** @description A UTC day or an RFC 3339 time, inclusive. */
                    from?: string;
                    /** @description Likewise. */
                    to?: string;
                    /** @description The `next` of the page before; absent or empty for the first. */
                    cursor?: string;
                    /**
                     * @description The most items on a page.
                     * @default 50
                     */
                    limit?: number;
                };
                reply: components["schemas"]["TransactionPage"];
            };
            /** @description A transaction and its transfers */
            "GET /v1/staff/transactions/{transaction_id}": {
                path: {
                    transaction_id: components["schemas"]["Id"];
                };
                reply: components["schemas"]["Transaction"];
            };
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;

export type Routes = components["schemas"]["Routes"];
export type Schemas = Omit<components["schemas"], "Routes">;
