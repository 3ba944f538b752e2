-- The ID tokens that have signed someone in, by the hash of what their issuer signed.
create table spent_id_tokens (
    sha256 bytea primary key check (length(sha256) = 32),
    -- When the token would be refused anyway.
    expires_at timestamptz not null
);

create index spent_id_tokens_by_expiry on spent_id_tokens (expires_at);
