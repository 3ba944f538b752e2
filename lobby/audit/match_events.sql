-- A match's events count from 1 without a gap. They begin with `started` exactly when it has
-- started, and finish with `ended` exactly when it has ended.
with logs as (
    select match_id, count(*) as events, max(seq) as last_seq,
           max(seq) filter (where kind = 'started') as started_seq,
           min(seq) filter (where kind = 'ended') as ended_seq
    from match_events group by match_id
), judged as (
    select coalesce(m.id, l.match_id) as id, case
        when m.id is null then 'there are events, but no match'
        when l.events <> l.last_seq
            then format('the events run to seq %s, but there are %s', l.last_seq, l.events)
        when m.status not in ('playing', 'ended') and l.events > 0
            then format('the match is %s, but has events', m.status)
        when m.status in ('playing', 'ended') and l.started_seq is distinct from 1
            then format('the match is %s, but its events do not begin with one start', m.status)
        when m.status = 'playing' and l.ended_seq is not null
            then 'the match is playing, but has an ended event'
        when m.status = 'ended' and l.ended_seq is distinct from l.last_seq
            then 'the match is ended, but its events do not finish with the ending'
        end as detail
    from matches m full join logs l on l.match_id = m.id
)
select 'm_' || id, detail from judged where detail is not null order by id
