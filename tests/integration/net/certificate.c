#include "tests/integration/net/certificate.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "tests/integration/net/rig.h"

enum {
    DAY_SECONDS = 24 * 60 * 60
};

static X509 *draft(struct certificates *certificates, EVP_PKEY *key, int days, int extension,
                   const char *value)
{
    X509 *certificate = X509_new();
    char name[32];
    snprintf(name, sizeof name, "test %ld", ++certificates->serial);
    X509_set_version(certificate, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(certificate), certificates->serial);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                               (unsigned char *)name, -1, -1, 0);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -2L * DAY_SECONDS);
    X509_gmtime_adj(X509_getm_notAfter(certificate), (long)days * DAY_SECONDS);
    X509_set_pubkey(certificate, key);
    X509_EXTENSION *made = X509V3_EXT_conf_nid(NULL, NULL, extension, value);
    assert_int_equal(X509_add_ext(certificate, made, -1), 1);
    X509_EXTENSION_free(made);
    return certificate;
}

static void sign(X509 *certificate, X509 *issuer, EVP_PKEY *issuer_key)
{
    X509_set_issuer_name(certificate, X509_get_subject_name(issuer));
    assert_true(X509_sign(certificate, issuer_key, EVP_sha256()) > 0);
}

static void write_certificate(const char *path, const char *mode, X509 *certificate)
{
    BIO *file = BIO_new_file(path, mode);
    assert_int_equal(PEM_write_bio_X509(file, certificate), 1);
    BIO_free(file);
}

void certificates_write_key(const struct certificates *certificates, EVP_PKEY *key,
                            const char *passphrase)
{
    BIO *file = BIO_new_file(certificates->key, "w");
    const EVP_CIPHER *cipher = passphrase != NULL ? EVP_aes_128_cbc() : NULL;
    assert_int_equal(PEM_write_bio_PrivateKey(file, key, cipher, NULL, 0, NULL, (void *)passphrase),
                     1);
    BIO_free(file);
    EVP_PKEY_free(key);
}

void certificates_issue(struct certificates *certificates, const char *names, int days)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *leaf = draft(certificates, key, days, NID_subject_alt_name, names);
    sign(leaf, certificates->issuer, certificates->issuer_key);
    write_certificate(certificates->chain, "w", leaf);
    write_certificate(certificates->chain, "a", certificates->issuer);
    X509_free(leaf);
    certificates_write_key(certificates, key, NULL);
}

struct certificates *certificates_new(void)
{
    struct certificates *made = memory_zeroed(1, sizeof *made);
    char folder[] = "/tmp/barricade-tls-XXXXXX";
    assert_non_null(mkdtemp(folder));
    snprintf(made->folder, sizeof made->folder, "%s", folder);
    snprintf(made->root, sizeof made->root, "%s/root.pem", folder);
    snprintf(made->chain, sizeof made->chain, "%s/chain.pem", folder);
    snprintf(made->key, sizeof made->key, "%s/key.pem", folder);

    EVP_PKEY *root_key = EVP_EC_gen("P-256");
    X509 *root = draft(made, root_key, 1, NID_basic_constraints, "critical,CA:TRUE");
    sign(root, root, root_key);
    write_certificate(made->root, "w", root);
    made->issuer_key = EVP_EC_gen("P-256");
    made->issuer = draft(made, made->issuer_key, 1, NID_basic_constraints, "critical,CA:TRUE");
    sign(made->issuer, root, root_key);
    X509_free(root);
    EVP_PKEY_free(root_key);
    certificates_issue(made, "DNS:localhost,IP:127.0.0.1", 1);
    return made;
}

void certificates_free(struct certificates *certificates)
{
    if (certificates != NULL) {
        unlink(certificates->root);
        unlink(certificates->chain);
        unlink(certificates->key);
        assert_int_equal(rmdir(certificates->folder), 0);
        X509_free(certificates->issuer);
        EVP_PKEY_free(certificates->issuer_key);
        free(certificates);
    }
}
