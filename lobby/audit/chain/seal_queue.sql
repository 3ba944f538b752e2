-- What is queued exists, and is not in the chain already.
select coalesce('t_' || transaction_id, 'm_' || match_id, 'books'), detail
from (
    select q.*, case
        when (select true from seals s where s.transaction_id = q.transaction_id limit 1)
          or (select true from seals s where s.match_id = q.match_id limit 1)
            then 'it is sealed, but has been queued again'
        when (select true from transactions t where t.id = q.transaction_id limit 1) is null
         and (q.transaction_id is not null
              or (select true from matches m where m.id = q.match_id limit 1) is null)
            then 'it is queued for sealing, but does not exist'
        end as detail
    from seal_queue q
) judged
where detail is not null
order by id
