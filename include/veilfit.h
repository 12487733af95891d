/*
 * veilfit: train and use models on encrypted data, between parties that do not trust each other.
 * Generated from src/ffi by `make header`. Do not edit.
 *
 * Names      veilfit_<type>_<verb>. The object comes first and results come last.
 *
 * Errors     A call that can fail returns a veilfit_error *: NULL on success, otherwise an error that the
 *            caller frees. There is no thread-local state. Null, a handle of another type, a wrong length, and
 *            truncated or foreign bytes are errors, and no panic leaves the library. What cannot be checked is
 *            the caller's duty: a pointer is to live memory of the stated length, and a freed handle is not used.
 *
 * Results    Are written through `out`, and only on success. No pointer may be NULL unless its call says so.
 *            An array that the caller supplies must have exactly the length of the result.
 *
 * Ownership  Every handle that a call gives belongs to the caller, who frees it once with its type's free. That
 *            accepts NULL and leaves a handle of another type alone. Arguments are borrowed for the call only,
 *            so handles may be freed in any order. A returned `const` pointer is borrowed, for as long as its
 *            call says.
 *
 * Arrays     A pointer and a number of elements. (NULL, 0) is a valid empty array.
 *
 * Text       UTF-8, NUL-terminated unless a length goes with it. A binding must refuse a string with a NUL in it.
 *
 * Threads    Any handle may move between threads. Calls that take it as `const` may overlap. A call that takes
 *            it without `const` must have it alone: when it overlaps another, the later of the two returns
 *            VEILFIT_ERROR_BUSY and does nothing. No call waits for a handle. A free must overlap no other use.
 *
 * Fork       A child may use the handles that no other thread was using at the fork, except tasks. It inherits
 *            no randomness and no link.
 *
 * Secrets    Handles wipe the secrets in them when freed. The caller wipes its own copies.
 *
 * Saving     A saved form has its kind, a format version, the key's id and a checksum. It is not encrypted.
 */

#ifndef VEILFIT_H
#define VEILFIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * The version of this header.
 */
#define VEILFIT_VERSION "0.1.0"

/**
 * Marks a returned error, which the caller must look at and free. Before C23 and C++17 it does nothing.
 */
#if (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 202311L) || (defined(__cplusplus) && __cplusplus >= 201703L)
#define VEILFIT_NODISCARD [[nodiscard]]
#else
#define VEILFIT_NODISCARD
#endif

/**
 * The key size to use unless there is a reason for another.
 */
#define VEILFIT_DEFAULT_KEY_BITS 3072

/**
 * The most values that one vector may hold.
 */
#define VEILFIT_MAX_VALUES 16777216

/**
 * The longest message that a task sends or accepts.
 */
#define VEILFIT_MAX_MESSAGE_BYTES 1048576

/**
 * The number of hashed buckets to use unless there is a reason for another.
 */
#define VEILFIT_DEFAULT_BUCKETS 16384

/**
 * The most tokens that one document may count.
 */
#define VEILFIT_MAX_DOCUMENT_WORDS 1048576

/**
 * A limit on candidates that suits most runs.
 */
#define VEILFIT_DEFAULT_MAX_CANDIDATES 100000

/**
 * The most candidates that one run can take, over all levels.
 */
#define VEILFIT_MAX_CANDIDATES 1048576

/**
 * What went wrong, for a program to act on. The numbers never change.
 */
typedef enum {
    /**
     * No error: the code of NULL.
     */
    VEILFIT_OK = 0,
    /**
     * An argument is null, of another type, malformed, past a limit, or at odds with another.
     */
    VEILFIT_ERROR_INVALID_ARGUMENT = 1,
    /**
     * A value is outside its declared range, or a result's range would not fit.
     */
    VEILFIT_ERROR_RANGE = 2,
    /**
     * Two objects belong to different keys.
     */
    VEILFIT_ERROR_KEY_MISMATCH = 3,
    /**
     * Bytes are truncated, damaged, of another kind or from a newer release.
     */
    VEILFIT_ERROR_FORMAT = 4,
    /**
     * Partial decryptions are too few, repeated, foreign or wrong.
     */
    VEILFIT_ERROR_QUORUM = 5,
    /**
     * A message was forged, altered, repeated, reordered or meant for another link.
     */
    VEILFIT_ERROR_LINK = 6,
    /**
     * A party that the job cannot do without is gone.
     */
    VEILFIT_ERROR_PEER_GONE = 7,
    /**
     * The roster, a rule, a signature or another party's host does not allow this.
     */
    VEILFIT_ERROR_REFUSED = 8,
    /**
     * The object is in use by a running task or another thread.
     */
    VEILFIT_ERROR_BUSY = 9,
    /**
     * The system's random generator failed.
     */
    VEILFIT_ERROR_RANDOM = 10,
    /**
     * A fault in this library.
     */
    VEILFIT_ERROR_INTERNAL = 11,
    /**
     * Training stopped short of the optimum, so there is no model.
     */
    VEILFIT_ERROR_NOT_CONVERGED = 12,
} veilfit_code;

/**
 * What a party does. All but owners are servers.
 */
typedef enum {
    /**
     * Keeps the ciphertexts and drives every job.
     */
    VEILFIT_ROLE_STORE = 0,
    /**
     * A node that can also compute with the store and combine partial decryptions.
     */
    VEILFIT_ROLE_LEAD = 1,
    /**
     * Keeps a key share and makes partial decryptions for a lead.
     */
    VEILFIT_ROLE_NODE = 2,
    /**
     * Has data or a query.
     */
    VEILFIT_ROLE_OWNER = 3,
} veilfit_role;

/**
 * What a task asks of its host, or tells it.
 */
typedef enum {
    /**
     * Nothing happens until `veilfit_task_receive` or `veilfit_task_peer_gone` is called.
     */
    VEILFIT_EVENT_WAITING = 0,
    /**
     * Carry `bytes` to `peer`, after all earlier messages to that peer.
     */
    VEILFIT_EVENT_SEND = 1,
    /**
     * The task has finished `done` of the `total` units of `step`.
     */
    VEILFIT_EVENT_PROGRESS = 2,
    /**
     * A party misbehaved or is gone, but the task goes on. `fault` names it.
     */
    VEILFIT_EVENT_FAULT = 3,
    /**
     * The task is over, everything is sent, and the result can be taken.
     */
    VEILFIT_EVENT_DONE = 4,
    /**
     * A serving task has been asked for a job, and has done no work on it. `bytes` has its description, as JSON
     * with a NUL after its `len` bytes. The host may log it, save the journal, or call `veilfit_task_refuse`.
     */
    VEILFIT_EVENT_JOB = 5,
} veilfit_event_kind;

/**
 * The server of a federation. It relays seeds that it cannot read and adds vectors that are masked.
 *
 * Owned: free it with `veilfit_aggregator_free`. A task that runs goes on.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_aggregator veilfit_aggregator;

/**
 * The store's uploads of baskets, each under its owner's key. A change that fails leaves it as it was.
 *
 * Owned: free it with `veilfit_basket_collection_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_basket_collection veilfit_basket_collection;

/**
 * The public list of items.
 *
 * Owned: free it with `veilfit_basket_schema_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_basket_schema veilfit_basket_schema;

/**
 * Baskets in the clear. They are wiped when freed.
 *
 * Owned: free it with `veilfit_baskets_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_baskets veilfit_baskets;

/**
 * A naive Bayes classifier in the clear. It predicts without any other party.
 *
 * Owned: free it with `veilfit_bayes_model_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_bayes_model veilfit_bayes_model;

/**
 * The sums that naive Bayes needs of one organisation's rows. It does not grow with them, and is wiped when freed.
 *
 * Owned: free it with `veilfit_bayes_tally_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_bayes_tally veilfit_bayes_tally;

/**
 * Bytes made by the library. They are wiped when freed.
 *
 * Owned: free it with `veilfit_bytes_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_bytes veilfit_bytes;

/**
 * A vector of encrypted numbers. Its length and range are public. Each operation derives the range of its
 * result and fails if that would not fit. A result is refreshed before it leaves the library.
 *
 * Owned: free it with `veilfit_ciphertexts_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_ciphertexts veilfit_ciphertexts;

/**
 * A named column of numbers or of categories. Any of its cells may be empty.
 *
 * Owned: free it with `veilfit_column_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_column veilfit_column;

/**
 * Documents to upload or to ask about. Only their counts are kept, and those are wiped when freed.
 *
 * Owned: free it with `veilfit_documents_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_documents veilfit_documents;

/**
 * What training leaves at the store: the model under the shared key, and a copy for each recipient under its own.
 *
 * Owned: free it with `veilfit_encrypted_logistic_model_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_encrypted_logistic_model veilfit_encrypted_logistic_model;

/**
 * A failure: its code, a sentence for people, and whom or what it concerns. It holds no secret value.
 *
 * Owned: free it with `veilfit_error_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_error veilfit_error;

/**
 * The server and the organisations of a secure sum, with their identities and keys. A name is 1 to 255 bytes
 * without control characters. No name, identity or key may appear twice.
 *
 * Owned: free it with `veilfit_federation_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_federation veilfit_federation;

/**
 * The itemsets that a run found frequent, ordered by size and then by items. Their supports are still encrypted.
 *
 * Owned: free it with `veilfit_frequent_itemsets_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_frequent_itemsets veilfit_frequent_itemsets;

/**
 * A party's secret keys for signing and for opening links. They are wiped when nothing uses them any more.
 *
 * Owned: free it with `veilfit_identity_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_identity veilfit_identity;

/**
 * A lead's record of runs, queries and withdrawals, which budgets rest on. Its host should save it at each
 * `VEILFIT_EVENT_JOB` and after each withdrawal, and give it back to the node after a restart.
 *
 * Owned: free it with `veilfit_journal_free`. A node that uses it goes on.
 * Threads: any number may use it at once, even while its node serves.
 */
typedef struct veilfit_journal veilfit_journal;

/**
 * One holder's share of the secret key. It is wiped when nothing uses it any more.
 *
 * Owned: free it with `veilfit_key_share_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_key_share veilfit_key_share;

/**
 * A client's end of its link to one model owner. It runs one task at a time.
 *
 * Owned: free it with `veilfit_knn_client_free`.
 * Threads: any number may use it at once.
 */
typedef struct veilfit_knn_client veilfit_knn_client;

/**
 * A model owner's training set, prepared for any number of clients. The tasks that serve them share it.
 *
 * Owned: free it with `veilfit_knn_model_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_knn_model veilfit_knn_model;

/**
 * Runs all servers of a deployment on the calling thread, in a repeatable order. One process then holds every
 * share, so this is for tests and trials.
 *
 * Owned: free it with `veilfit_local_network_free`, which cancels the tasks that it has taken over.
 * Threads: it may move between them, but every call must have it alone. It cannot go on in a forked child.
 */
typedef struct veilfit_local_network veilfit_local_network;

/**
 * The store's uploads of rows, each under its owner's key. A change that fails leaves it as it was.
 *
 * Owned: free it with `veilfit_logistic_collection_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_logistic_collection veilfit_logistic_collection;

/**
 * A recipient's model, in the clear. It applies to raw values.
 *
 * Owned: free it with `veilfit_logistic_model_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_logistic_model veilfit_logistic_model;

/**
 * A lead's or a plain node's end of its links.
 *
 * Owned: free it with `veilfit_node_free`. A task that runs goes on.
 * Threads: any number may use it at once, but starting a task while another runs gives `VEILFIT_ERROR_BUSY`.
 */
typedef struct veilfit_node veilfit_node;

/**
 * One organisation of a federation, with its secrets. Each task has links of its own, so tasks may overlap.
 *
 * Owned: free it with `veilfit_organisation_free`. A task that runs goes on.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_organisation veilfit_organisation;

/**
 * An owner's secrets, and the roster by which it knows the servers. It signs what it sends and needs no link.
 * It signs the roster's name and rules into each upload.
 *
 * Owned: free it with `veilfit_owner_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_owner veilfit_owner;

/**
 * What others need to encrypt for one owner. Any quorum of share holders can decrypt that too.
 *
 * Owned: free it with `veilfit_owner_public_key_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_owner_public_key veilfit_owner_public_key;

/**
 * One owner's secret under the shared key. It is wiped when freed.
 *
 * Owned: free it with `veilfit_owner_secret_key_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_owner_secret_key veilfit_owner_secret_key;

/**
 * One holder's partial decryption of one vector.
 *
 * Owned: free it with `veilfit_partial_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_partial veilfit_partial;

/**
 * A vector of numbers that all lie in a range. It is wiped when freed.
 * An error about one value gives its position through `veilfit_error_index`, never the value.
 *
 * Owned: free it with `veilfit_plaintexts_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_plaintexts veilfit_plaintexts;

/**
 * The public half of an identity.
 *
 * Owned: free it with `veilfit_public_identity_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_public_identity veilfit_public_identity;

/**
 * The key that every party shares.
 *
 * Owned: free it with `veilfit_public_key_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_public_key veilfit_public_key;

/**
 * The numbers from a minimum to a maximum, both included, in steps of 10^-decimals.
 * A range is public: choose it from what the values could be, never from what they are.
 *
 * Owned: free it with `veilfit_range_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_range veilfit_range;

/**
 * The names, roles and identities of the parties under one key, and the rules that they work by. A party's name is
 * 1 to 255 bytes without control characters. No name or identity may appear twice.
 *
 * Owned: free it with `veilfit_roster_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_roster veilfit_roster;

/**
 * Rows to train on, each with a label, or rows to predict, without. They are wiped when freed.
 *
 * An error about a row names it and the column, never the value. Its message counts rows from 1 and
 * `veilfit_error_index` from 0, both over all rows ever added, cleared ones included.
 *
 * Owned: free it with `veilfit_rows_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_rows veilfit_rows;

/**
 * A list of association rules.
 *
 * Owned: free it with `veilfit_rules_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_rules veilfit_rules;

/**
 * The whole secret key, which only its maker ever has. It is wiped when nothing uses it any more.
 *
 * Owned: free it with `veilfit_secret_key_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_secret_key veilfit_secret_key;

/**
 * The store's end of its links, which stay up between tasks. It drives every job. A job that the rules forbid is
 * `VEILFIT_ERROR_REFUSED`: at once if the store's roster or an upload forbids it, and from the task if the lead does.
 *
 * Owned: free it with `veilfit_store_free`. A task that runs goes on.
 * Threads: any number may use it at once, but starting a task while another runs gives `VEILFIT_ERROR_BUSY`.
 */
typedef struct veilfit_store veilfit_store;

/**
 * A list of NUL-terminated UTF-8 strings made by the library. They are wiped when freed.
 *
 * Owned: free it with `veilfit_strings_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_strings veilfit_strings;

/**
 * The same itemsets at a recipient, with their supports in the clear.
 *
 * Owned: free it with `veilfit_supports_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_supports veilfit_supports;

/**
 * The public columns and labels of a table. A name is 1 to 1024 bytes, with no space at either end.
 *
 * Owned: free it with `veilfit_table_schema_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_table_schema veilfit_table_schema;

/**
 * One server's part in a protocol. The host acts on each `veilfit_task_next_event`, passes what peers send to
 * `veilfit_task_receive`, and takes the result with the call that the task's maker names.
 *
 * Owned: free it with `veilfit_task_free`, which cancels it if it still runs. It keeps alive all that it needs.
 * Threads: it may move between them, but every call must have it alone. It cannot go on in a forked child.
 */
typedef struct veilfit_task veilfit_task;

/**
 * The store's encrypted uploads, which training sums. A change that fails leaves it as it was.
 *
 * Owned: free it with `veilfit_text_corpus_free`.
 * Threads: any number may read it at once; a call that changes it must have it alone.
 */
typedef struct veilfit_text_corpus veilfit_text_corpus;

/**
 * The public rule that turns a document into counts.
 *
 * Owned: free it with `veilfit_text_features_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_text_features veilfit_text_features;

/**
 * A trained text classifier, encrypted under the shared key.
 *
 * Owned: free it with `veilfit_text_model_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_text_model veilfit_text_model;

/**
 * The public classes, features and bounds of a text classifier.
 *
 * Owned: free it with `veilfit_text_schema_free`.
 * Threads: immutable, so any number may use it at once.
 */
typedef struct veilfit_text_schema veilfit_text_schema;

/**
 * One event. Fields that its kind does not use are NULL or 0.
 *
 * Borrowed: its pointers are good until that task's next `veilfit_task_next_event` or its free.
 * Threads: any may read it until then.
 */
typedef struct {
    /**
     * Which of the fields below matter.
     */
    veilfit_event_kind kind;
    /**
     * The recipient's name on the roster. From a local network, the name of the server that has the event.
     */
    const char *peer;
    /**
     * The message, or the job's description.
     */
    const uint8_t *bytes;
    /**
     * Its length. A message's is at most `VEILFIT_MAX_MESSAGE_BYTES`.
     */
    size_t len;
    /**
     * What the task is doing.
     */
    const char *step;
    /**
     * How many of the step's units are complete.
     */
    uint64_t done;
    /**
     * How many there are.
     */
    uint64_t total;
    /**
     * What went wrong. The host must not free it.
     */
    const veilfit_error *fault;
} veilfit_event;

/**
 * What has crossed a local network.
 *
 * Owned: a plain value, with nothing to free.
 * Threads: any may read it.
 */
typedef struct {
    /**
     * The length of all messages.
     */
    uint64_t bytes;
    /**
     * Their number.
     */
    uint64_t messages;
    /**
     * The longest chain of messages in which each was sent after the one before it arrived.
     */
    uint64_t flights;
} veilfit_traffic;

/**
 * "A basket that holds the antecedent also holds the consequent."
 *
 * Owned: a plain value, with nothing to free.
 * Threads: any may read it.
 */
typedef struct {
    /**
     * An index for `veilfit_supports_items`.
     */
    size_t antecedent;
    /**
     * Another, of an itemset that shares no item with the first.
     */
    size_t consequent;
    /**
     * The number of baskets that hold both.
     */
    uint64_t support;
    /**
     * That, over the antecedent's support.
     */
    double confidence;
    /**
     * The confidence, over the part of all baskets that hold the consequent.
     */
    double lift;
} veilfit_rule;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The first byte, borrowed from the handle. NULL if there are no bytes.
 */
const uint8_t *veilfit_bytes_data(const veilfit_bytes *bytes);

/**
 * The number of bytes. 0 for NULL.
 */
size_t veilfit_bytes_len(const veilfit_bytes *bytes);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_bytes_free(veilfit_bytes *bytes);

/**
 * The number of strings. 0 for NULL.
 */
size_t veilfit_strings_len(const veilfit_strings *strings);

/**
 * One string, borrowed from the handle. NULL past the end.
 */
const char *veilfit_strings_get(const veilfit_strings *strings, size_t index);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_strings_free(veilfit_strings *strings);

/**
 * The error's code, or `VEILFIT_OK` for NULL.
 */
veilfit_code veilfit_error_code(const veilfit_error *error);

/**
 * A sentence that names the cause, borrowed from the error. Empty for NULL.
 */
const char *veilfit_error_message(const veilfit_error *error);

/**
 * The roster name of the party at fault, borrowed from the error. NULL if there is none.
 */
const char *veilfit_error_party(const veilfit_error *error);

/**
 * The position, from 0, of the refused element in its batch. -1 if there is none.
 */
int64_t veilfit_error_index(const veilfit_error *error);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_error_free(veilfit_error *error);

/**
 * The version of the library that is loaded, as a static string. `VEILFIT_VERSION` is the header's.
 */
const char *veilfit_version(void);

/**
 * The arithmetic kernel in use, as a static string: "ifma" or "portable".
 */
const char *veilfit_kernel_name(void);

/**
 * Sets, for the whole process, how many threads one batch may use, the caller's included.
 * 0, the default, means one per core. No thread outlives the call that starts it.
 */
void veilfit_set_threads(size_t count);

/**
 * How many threads one batch may use.
 */
size_t veilfit_threads(void);

/**
 * Makes a key of 2048, 3072 or 4096 bits from two safe primes. The search can take many seconds.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_generate(size_t bits, veilfit_secret_key **out);

/**
 * The public key.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_public_key(const veilfit_secret_key *key, veilfit_public_key **out);

/**
 * Deals shares 1 to `holders`, any `threshold` of which decrypt together (2 <= threshold <= holders <= 64).
 * `out` is an array of `holders` handles.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_split(const veilfit_secret_key *key,
                                        size_t threshold,
                                        size_t holders,
                                        veilfit_key_share **out);

/**
 * Decrypts any vector under this key, those under an owner's key included.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_decrypt(const veilfit_secret_key *key,
                                          const veilfit_ciphertexts *ciphertexts,
                                          veilfit_plaintexts **out);

/**
 * The saved form. It is secret and not encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_save(const veilfit_secret_key *key, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_load(const uint8_t *bytes, size_t len, veilfit_secret_key **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_secret_key_free(veilfit_secret_key *key);

/**
 * The 32-byte fingerprint that everything made under this key carries.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_id(const veilfit_public_key *key, veilfit_bytes **out);

/**
 * The length of N.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_bits(const veilfit_public_key *key, size_t *out);

/**
 * N, big-endian.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_modulus(const veilfit_public_key *key, veilfit_bytes **out);

/**
 * g, big-endian. It randomises ciphertexts; the plaintext's base is always 1 + N.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_generator(const veilfit_public_key *key, veilfit_bytes **out);

/**
 * Encrypts each value in a ciphertext of its own.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_encrypt(const veilfit_public_key *key,
                                          const veilfit_plaintexts *values,
                                          veilfit_ciphertexts **out);

/**
 * Encrypts many values in each ciphertext, in slots as wide as `room`: the range that sums and multiples of
 * the vector may reach. A result that could overflow a slot is refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_encrypt_packed(const veilfit_public_key *key,
                                                 const veilfit_plaintexts *values,
                                                 const veilfit_range *room,
                                                 veilfit_ciphertexts **out);

/**
 * Decrypts a vector from enough holders' partial decryptions, in any order. A wrong one never gives a wrong
 * value: it is an error, or is passed over if there is one to spare.
 * `faulty` may be NULL. Its bit i - 1 is set if holder i was passed over.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_combine(const veilfit_public_key *key,
                                          const veilfit_ciphertexts *ciphertexts,
                                          const veilfit_partial *const *partials,
                                          size_t count,
                                          veilfit_plaintexts **out,
                                          uint64_t *faulty);

/**
 * The saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_save(const veilfit_public_key *key, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_load(const uint8_t *bytes, size_t len, veilfit_public_key **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_public_key_free(veilfit_public_key *key);

/**
 * The public key.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_key_share_public_key(const veilfit_key_share *share, veilfit_public_key **out);

/**
 * Which share this is, from 1.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_key_share_index(const veilfit_key_share *share, size_t *out);

/**
 * How many holders it takes to decrypt.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_key_share_threshold(const veilfit_key_share *share, size_t *out);

/**
 * How many shares were dealt.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_key_share_holders(const veilfit_key_share *share, size_t *out);

/**
 * This holder's part in decrypting a vector. Whoever gathers enough parts reads it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_key_share_partial(const veilfit_key_share *share,
                                         const veilfit_ciphertexts *ciphertexts,
                                         veilfit_partial **out);

/**
 * The saved form. It is secret and not encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_key_share_save(const veilfit_key_share *share, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_key_share_load(const uint8_t *bytes, size_t len, veilfit_key_share **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_key_share_free(veilfit_key_share *share);

/**
 * The index of the share that made it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_partial_index(const veilfit_partial *partial, size_t *out);

/**
 * The saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_partial_save(const veilfit_partial *partial, veilfit_bytes **out);

/**
 * Loads the saved form of a partial decryption under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_partial_load(const veilfit_public_key *key,
                                    const uint8_t *bytes,
                                    size_t len,
                                    veilfit_partial **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_partial_free(veilfit_partial *partial);

/**
 * Makes an owner key under `key`. The dealer has no part in it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_secret_key_generate(const veilfit_public_key *key, veilfit_owner_secret_key **out);

/**
 * The public half.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_secret_key_public_key(const veilfit_owner_secret_key *key, veilfit_owner_public_key **out);

/**
 * Decrypts a vector under this owner's key.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_secret_key_decrypt(const veilfit_owner_secret_key *key,
                                                const veilfit_ciphertexts *ciphertexts,
                                                veilfit_plaintexts **out);

/**
 * The saved form. It is secret and not encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_secret_key_save(const veilfit_owner_secret_key *key, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_secret_key_load(const uint8_t *bytes, size_t len, veilfit_owner_secret_key **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_owner_secret_key_free(veilfit_owner_secret_key *key);

/**
 * The shared key that this one lives under.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_public_key_key(const veilfit_owner_public_key *key, veilfit_public_key **out);

/**
 * As `veilfit_public_key_encrypt`, in a form that this owner can also decrypt alone.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_public_key_encrypt(const veilfit_owner_public_key *key,
                                                const veilfit_plaintexts *values,
                                                veilfit_ciphertexts **out);

/**
 * As `veilfit_public_key_encrypt_packed`, in a form that this owner can also decrypt alone.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_public_key_encrypt_packed(const veilfit_owner_public_key *key,
                                                       const veilfit_plaintexts *values,
                                                       const veilfit_range *room,
                                                       veilfit_ciphertexts **out);

/**
 * Whether both are one key. Their saved forms may still differ, in the proof that the owner knows the secret.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_public_key_equals(const veilfit_owner_public_key *key,
                                               const veilfit_owner_public_key *other,
                                               bool *out);

/**
 * The saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_public_key_save(const veilfit_owner_public_key *key, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_public_key_load(const uint8_t *bytes, size_t len, veilfit_owner_public_key **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_owner_public_key_free(veilfit_owner_public_key *key);

/**
 * The whole numbers from `min` to `max`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_range_integers(int64_t min, int64_t max, veilfit_range **out);

/**
 * From bounds in decimal text of any length, such as "-2.5" and "1e30".
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_range_parse(const char *min, const char *max, uint32_t decimals, veilfit_range **out);

/**
 * Two strings of decimal text: the minimum and the maximum.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_range_bounds(const veilfit_range *range, veilfit_strings **out);

/**
 * The number of digits after the point.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_range_decimals(const veilfit_range *range, uint32_t *out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_range_free(veilfit_range *range);

/**
 * From whole numbers.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_from_int64(const veilfit_range *range,
                                             const int64_t *values,
                                             size_t count,
                                             veilfit_plaintexts **out);

/**
 * From floats, each rounded to the range's decimals. NaN and the infinities are refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_from_double(const veilfit_range *range,
                                              const double *values,
                                              size_t count,
                                              veilfit_plaintexts **out);

/**
 * From decimal text of any length, such as "-12.5" or "3e-2". More decimals than the range has are an error.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_parse(const veilfit_range *range,
                                        const char *const *values,
                                        size_t count,
                                        veilfit_plaintexts **out);

/**
 * From big-endian two's-complement integers of `width` bytes each, `len` bytes in all. They count the
 * range's steps: with two decimals, 150 means 1.50.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_from_steps(const veilfit_range *range,
                                             const uint8_t *bytes,
                                             size_t len,
                                             size_t width,
                                             veilfit_plaintexts **out);

/**
 * The number of values.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_len(const veilfit_plaintexts *plaintexts, size_t *out);

/**
 * The declared range.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_range(const veilfit_plaintexts *plaintexts, veilfit_range **out);

/**
 * Writes all `count` values, if each is a whole number that fits.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_to_int64(const veilfit_plaintexts *plaintexts, int64_t *out, size_t count);

/**
 * Writes the nearest floats to all `count` values. A value too large for one is an error.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_to_double(const veilfit_plaintexts *plaintexts, double *out, size_t count);

/**
 * Exact decimal text, with as many decimals as the range has.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_to_strings(const veilfit_plaintexts *plaintexts, veilfit_strings **out);

/**
 * A width for `veilfit_plaintexts_to_steps` that fits every value of the range.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_step_width(const veilfit_plaintexts *plaintexts, size_t *out);

/**
 * The form that `veilfit_plaintexts_from_steps` reads, with a width of 1 to 1024 bytes.
 * A value too large for the width is an error.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_to_steps(const veilfit_plaintexts *plaintexts, size_t width, veilfit_bytes **out);

/**
 * The saved form. It is not encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_save(const veilfit_plaintexts *plaintexts, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_plaintexts_load(const uint8_t *bytes, size_t len, veilfit_plaintexts **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_plaintexts_free(veilfit_plaintexts *plaintexts);

/**
 * The number of values.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_len(const veilfit_ciphertexts *x, size_t *out);

/**
 * The range that every value lies in.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_range(const veilfit_ciphertexts *x, veilfit_range **out);

/**
 * The shared key.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_key(const veilfit_ciphertexts *x, veilfit_public_key **out);

/**
 * The key of the owner who can decrypt this vector alone. Gives NULL if there is none.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_owner(const veilfit_ciphertexts *x, veilfit_owner_public_key **out);

/**
 * Whether the values sit in slots.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_is_packed(const veilfit_ciphertexts *x, bool *out);

/**
 * x + y, element by element. The result has the larger number of decimals, and stays under an owner's key
 * only if both vectors are under it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_add(const veilfit_ciphertexts *x,
                                       const veilfit_ciphertexts *y,
                                       veilfit_ciphertexts **out);

/**
 * x - y, by the rules of `veilfit_ciphertexts_add`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_subtract(const veilfit_ciphertexts *x,
                                            const veilfit_ciphertexts *y,
                                            veilfit_ciphertexts **out);

/**
 * The negative of each value.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_negate(const veilfit_ciphertexts *x, veilfit_ciphertexts **out);

/**
 * Each value times its own factor, or all times a single one. The factors stay secret but for their range.
 * Decimals add up. A packed vector takes a single factor only.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_times(const veilfit_ciphertexts *x,
                                         const veilfit_plaintexts *factors,
                                         veilfit_ciphertexts **out);

/**
 * A vector of one value, the sum of all. Not for packed vectors.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_sum(const veilfit_ciphertexts *x, veilfit_ciphertexts **out);

/**
 * The same values under fresh randomness.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_refresh(const veilfit_ciphertexts *x, veilfit_ciphertexts **out);

/**
 * The values as ordinary Paillier ciphertexts: big-endian, each twice as long as N. Not for packed vectors.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_export(const veilfit_ciphertexts *x, veilfit_bytes **out);

/**
 * From the exported form, made by any Paillier library under this modulus. The range is only a claim: jobs check
 * it, and if it is false, their results fail to decrypt.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_import(const veilfit_public_key *key,
                                          const veilfit_range *range,
                                          const uint8_t *bytes,
                                          size_t len,
                                          veilfit_ciphertexts **out);

/**
 * The saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_save(const veilfit_ciphertexts *x, veilfit_bytes **out);

/**
 * Loads the saved form of a vector under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_load(const veilfit_public_key *key,
                                        const uint8_t *bytes,
                                        size_t len,
                                        veilfit_ciphertexts **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_ciphertexts_free(veilfit_ciphertexts *x);

/**
 * Makes an identity from the system's random generator.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_identity_generate(veilfit_identity **out);

/**
 * The half that goes on a roster.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_identity_public(const veilfit_identity *identity, veilfit_public_identity **out);

/**
 * The saved form. It is secret and not encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_identity_save(const veilfit_identity *identity, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_identity_load(const uint8_t *bytes, size_t len, veilfit_identity **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_identity_free(veilfit_identity *identity);

/**
 * One string: a short text by which people can tell this identity from any other.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_identity_fingerprint(const veilfit_public_identity *identity, veilfit_strings **out);

/**
 * Whether both are of one party. Their saved forms and fingerprints still differ if only one is from format 1,
 * which a saved federation has.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_identity_equals(const veilfit_public_identity *identity,
                                              const veilfit_public_identity *other,
                                              bool *out);

/**
 * The saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_identity_save(const veilfit_public_identity *identity, veilfit_bytes **out);

/**
 * Loads the saved form. Weak keys are refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_identity_load(const uint8_t *bytes, size_t len, veilfit_public_identity **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_public_identity_free(veilfit_public_identity *identity);

/**
 * An empty roster for `key`, with no name and the default rules.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_new(const veilfit_public_key *key, veilfit_roster **out);

/**
 * A copy that changes independently.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_clone(const veilfit_roster *roster, veilfit_roster **out);

/**
 * One string: what the parties call their purpose. It is empty until it is set.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_name(const veilfit_roster *roster, veilfit_strings **out);

/**
 * Sets the name, at most 255 bytes. Uploads, queries, withdrawals and encrypted results are good for rosters of one
 * name only, so give each purpose under a key its own.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_set_name(veilfit_roster *roster, const char *name);

/**
 * One string: the rules, as a JSON object with every rule spelled out. docs/rules.md explains them.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_rules(const veilfit_roster *roster, veilfit_strings **out);

/**
 * Replaces all the rules by a JSON object of `len` bytes. A rule that is left out has its default, and an unknown
 * one is refused. An upload keeps the rules that it was made under.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_set_rules(veilfit_roster *roster, const char *json, size_t len);

/**
 * One string: rules that forbid nothing, for a trial in which one party holds all the data anyway.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_unrestricted_rules(veilfit_strings **out);

/**
 * Adds a server, up to 64 in all. `role` is a `veilfit_role`. The store tries the leads in the order added.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_add_server(veilfit_roster *roster,
                                         const char *name,
                                         uint32_t role,
                                         const veilfit_public_identity *identity);

/**
 * Adds an owner, up to 1,000,000 in all, with the key that its results are encrypted under.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_add_owner(veilfit_roster *roster,
                                        const char *name,
                                        const veilfit_public_identity *identity,
                                        const veilfit_owner_public_key *key);

/**
 * Takes an owner off the roster. Servers learn of it through their `set_roster`, and runs then leave out its uploads.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_revoke_owner(veilfit_roster *roster, const char *name);

/**
 * The parties' names: the servers in the order added, then the owners by name.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_parties(const veilfit_roster *roster, veilfit_strings **out);

/**
 * The role of the party `name`. `identity` may be NULL. It gets the party's public identity.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_party(const veilfit_roster *roster,
                                    const char *name,
                                    veilfit_role *out,
                                    veilfit_public_identity **identity);

/**
 * One string: a short text by which people can check that they hold the same roster, rules included.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_fingerprint(const veilfit_roster *roster, veilfit_strings **out);

/**
 * One string, a JSON listing for people: the name, the fingerprint, the key's id, the rules and the parties.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_to_json(const veilfit_roster *roster, veilfit_strings **out);

/**
 * The saved form. It is not signed, so it must reach each party by a trusted route.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_save(const veilfit_roster *roster, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_roster_load(const uint8_t *bytes, size_t len, veilfit_roster **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_roster_free(veilfit_roster *roster);

/**
 * Does a bounded amount of work and says what comes next.
 *
 * If the task fails, this returns why, and the task is over. (`VEILFIT_ERROR_BUSY` and a bad argument leave
 * the task as it was.)
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_next_event(veilfit_task *task, veilfit_event *out);

/**
 * Takes one whole message from `peer`. Each peer's messages must come in order; those that arrive between
 * two tasks go to the later one.
 *
 * It fails only for an unknown peer, an overlong message or a task that is over. A message that is not
 * genuine ends its link, which shows in a later event.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_receive(veilfit_task *task, const char *peer, const uint8_t *bytes, size_t len);

/**
 * Says that `peer` cannot be reached. The task goes on without it if it can.
 *
 * This discards the peer's unread messages, which may say why it left. So pass on all that it sent, and call
 * this only after `VEILFIT_EVENT_WAITING`, not when a send fails.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_peer_gone(veilfit_task *task, const char *peer);

/**
 * Refuses the job of the `VEILFIT_EVENT_JOB` that has just come, before the next `veilfit_task_next_event`. The party
 * that asked for it is told the reason, which is 1 to 1024 bytes without control characters.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_refuse(veilfit_task *task, const char *reason);

/**
 * Takes the result of a task that makes a message. Like every `veilfit_task_take_*`, it succeeds once, after
 * `VEILFIT_EVENT_DONE`; if it fails, the result stays in the task.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_bytes(veilfit_task *task, veilfit_bytes **out);

/**
 * Cancels the task if it still runs, which discards the links that it was using, and frees it. Accepts NULL.
 */
void veilfit_task_free(veilfit_task *task);

/**
 * A network with no servers.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_new(veilfit_local_network **out);

/**
 * Takes over a serving task under its roster name, in place of any that serves there. The task's handle is then
 * empty, and still the caller's to free.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_add_server(veilfit_local_network *network, const char *name, veilfit_task *task);

/**
 * Cancels a serving task. The others learn that it is gone when they send to it or wait for it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_remove_server(veilfit_local_network *network, const char *name);

/**
 * Takes over a task that has a result, under its roster name, for the next run. A run may have several. When the
 * run is over, the `veilfit_task_take_*` of the task's handle gives its result, or else why it failed.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_start(veilfit_local_network *network, const char *name, veilfit_task *task);

/**
 * Drives the started tasks to their ends, and the servers until they rest. If any failed, it returns the error of
 * the first that was started. A task that has ended is gone for those that still wait for it. If all wait for each
 * other, they fail with `VEILFIT_ERROR_LINK`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_run(veilfit_local_network *network);

/**
 * As `veilfit_local_network_run`, but stops at each progress, fault or job event, whose `peer` names the server that
 * has it. The run ends with `VEILFIT_EVENT_DONE`, or with its error. The event is good until this network's next.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_next_event(veilfit_local_network *network, veilfit_event *out);

/**
 * As `veilfit_task_refuse`, for the `VEILFIT_EVENT_JOB` that has just come from this network.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_refuse(veilfit_local_network *network, const char *reason);

/**
 * Gives up the run, and cancels the tasks that were started for it. The servers stay.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_cancel(veilfit_local_network *network);

/**
 * The traffic of all runs so far.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_local_network_traffic(veilfit_local_network *network, veilfit_traffic *out);

/**
 * Cancels the tasks that it has taken over, and frees it. Accepts NULL.
 */
void veilfit_local_network_free(veilfit_local_network *network);

/**
 * From a public key of python-paillier or javallier. It has no g, so it encrypts more slowly and can have no
 * owner keys.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_from_phe(const uint8_t *json, size_t len, veilfit_public_key **out);

/**
 * As a public key of python-paillier and javallier.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_public_key_to_phe(const veilfit_public_key *key, veilfit_bytes **out);

/**
 * From a private key of python-paillier or javallier.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_from_phe(const uint8_t *json, size_t len, veilfit_secret_key **out);

/**
 * As a private key that both read. It is secret and not encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_to_phe(const veilfit_secret_key *key, veilfit_bytes **out);

/**
 * From their encrypted numbers, one after another. The caller vouches for the key. The range is a claim, as in
 * `veilfit_ciphertexts_import`. The vector has as many more decimals than the range as it takes to hold the numbers
 * exactly.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_from_phe(const veilfit_public_key *key,
                                            const veilfit_range *range,
                                            const uint8_t *json,
                                            size_t len,
                                            veilfit_ciphertexts **out);

/**
 * As their encrypted numbers, one on each line. Decimal fractions are rounded to 128 bits. Not for packed vectors.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_ciphertexts_to_phe(const veilfit_ciphertexts *x, veilfit_bytes **out);

/**
 * The server that `roster` lists as the store under `identity`. The roster needs a lead too.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_new(const veilfit_identity *identity,
                                 const veilfit_key_share *share,
                                 const veilfit_roster *roster,
                                 veilfit_store **out);

/**
 * Adopts a roster with other owners or rules, and the same servers. Links stay up.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_set_roster(const veilfit_store *store, const veilfit_roster *roster);

/**
 * One string: the owner on the roster that signed a query of any kind, so that the host can decide whether to answer.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_asker(const veilfit_store *store, const uint8_t *query, size_t len, veilfit_strings **out);

/**
 * Multiplies two unpacked vectors element by element. Decimals add up.
 * Result: `veilfit_task_take_ciphertexts`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_multiply(const veilfit_store *store,
                                      const veilfit_ciphertexts *x,
                                      const veilfit_ciphertexts *y,
                                      veilfit_task **out);

/**
 * Encrypts -1 where x < y, 0 where they are equal, and 1 where x > y.
 * Result: `veilfit_task_take_ciphertexts`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_compare(const veilfit_store *store,
                                     const veilfit_ciphertexts *x,
                                     const veilfit_ciphertexts *y,
                                     veilfit_task **out);

/**
 * As `veilfit_store_compare`, but the store, and only the store, sees the results. With this it can find any value
 * under the key, so the rule `jobs` must list "compare_openly", which by default it does not.
 * Result: `veilfit_task_take_signs`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_compare_openly(const veilfit_store *store,
                                            const veilfit_ciphertexts *x,
                                            const veilfit_ciphertexts *y,
                                            veilfit_task **out);

/**
 * The natural logarithm of each value.
 * Result: `veilfit_task_take_logarithms`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_ln(const veilfit_store *store, const veilfit_ciphertexts *x, veilfit_task **out);

/**
 * Makes a message that only the owner `recipient` can read, with `veilfit_owner_open`. The subject, at most
 * 1024 bytes, says which result this is, so that the network cannot pass one off as another.
 * The rule `jobs` must list "deliver", which by default it does not.
 * Result: `veilfit_task_take_bytes`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_deliver(const veilfit_store *store,
                                     const veilfit_ciphertexts *x,
                                     const char *recipient,
                                     const char *subject,
                                     veilfit_task **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_store_free(veilfit_store *store);

/**
 * Takes the result of a task that makes an encrypted vector.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_ciphertexts(veilfit_task *task, veilfit_ciphertexts **out);

/**
 * Takes the result of `veilfit_store_compare_openly`: -1, 0 or 1 for each of the `count` pairs.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_signs(veilfit_task *task, int8_t *out, size_t count);

/**
 * Takes the result of `veilfit_store_ln`: ln x to within 2^-20, with 8 decimals, and 0 where x is not positive.
 *
 * `was_positive` may be NULL. It gets a vector with 1 where x is positive and 0 elsewhere, or NULL if the
 * declared range is all positive.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_logarithms(veilfit_task *task,
                                            veilfit_ciphertexts **out,
                                            veilfit_ciphertexts **was_positive);

/**
 * The server that `roster` lists as a lead or a node under `identity`. It starts with an empty journal.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_node_new(const veilfit_identity *identity,
                                const veilfit_key_share *share,
                                const veilfit_roster *roster,
                                veilfit_node **out);

/**
 * Adopts a roster with other owners or rules, and the same servers, even while serving. Links stay up.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_node_set_roster(const veilfit_node *node, const veilfit_roster *roster);

/**
 * The task that serves every job, for as long as the host drives it. It never ends: a job that fails shows
 * as a fault, and the node goes on to the next. At a lead, each job begins with a `VEILFIT_EVENT_JOB`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_node_serve(const veilfit_node *node, veilfit_task **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_node_free(veilfit_node *node);

/**
 * The owner that `roster` lists under `identity`. The roster need list no other owner.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_new(const veilfit_identity *identity,
                                 const veilfit_owner_secret_key *key,
                                 const veilfit_roster *roster,
                                 veilfit_owner **out);

/**
 * One string: its name on the roster.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_name(const veilfit_owner *owner, veilfit_strings **out);

/**
 * The values in a delivery, if the store signed it for this owner under this subject.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_open(const veilfit_owner *owner,
                                  const uint8_t *delivery,
                                  size_t len,
                                  const char *subject,
                                  veilfit_plaintexts **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_owner_free(veilfit_owner *owner);

/**
 * An empty journal for jobs under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_journal_new(const veilfit_public_key *key, veilfit_journal **out);

/**
 * Records what `veilfit_owner_withdrawal` made, if an owner on `roster` signed it. From then on every run with that
 * upload is refused. Recording it twice does no harm. `name` may be NULL. It gets two strings: the owner and the id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_journal_withdraw(const veilfit_journal *journal,
                                        const veilfit_roster *roster,
                                        const uint8_t *withdrawal,
                                        size_t len,
                                        veilfit_strings **name);

/**
 * One string, a JSON listing for people: the runs in order, each asker's rows, and the withdrawals.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_journal_to_json(const veilfit_journal *journal, veilfit_strings **out);

/**
 * The saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_journal_save(const veilfit_journal *journal, veilfit_bytes **out);

/**
 * Loads the saved form of a journal under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_journal_load(const veilfit_public_key *key,
                                    const uint8_t *bytes,
                                    size_t len,
                                    veilfit_journal **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_journal_free(veilfit_journal *journal);

/**
 * The journal that this node's jobs are checked against and counted in. It is not a copy, and changes with them.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_node_journal(const veilfit_node *node, veilfit_journal **out);

/**
 * Uses `journal` from the next job on: a saved one after a restart, or one that all of a lead's nodes share.
 *
 * With this the host takes on saving it. Until then a lead refuses any job that has a budget, since a restart
 * would renew that.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_node_set_journal(const veilfit_node *node, const veilfit_journal *journal);

/**
 * A signed message that takes back every upload that this owner has made, or will make, under `id`.
 *
 * Give it to each lead, for `veilfit_journal_withdraw`, and not only to the store: a lead that has it refuses the
 * upload whatever the store does. Results of earlier runs still reflect the upload.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_withdrawal(const veilfit_owner *owner, const char *id, veilfit_bytes **out);

/**
 * The tokens that `len` bytes of text count as, after NFKC and lower case: each run of letters, marks, digits
 * and `_`. A run of Han or another unspaced script gives its single characters and adjacent pairs instead.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_tokenise(const char *text, size_t len, veilfit_strings **out);

/**
 * Hashes each token to one of 1 to 1,048,576 buckets, so that no word list is ever published.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_features_hashed(size_t buckets, veilfit_text_features **out);

/**
 * Gives each of these public words a bucket, in this order, and drops other tokens. Words that are the same
 * after normalising share the first one's bucket. One that is not a single token is refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_features_vocabulary(const char *const *words, size_t count, veilfit_text_features **out);

/**
 * Leaves the counting to the host, into this many buckets.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_features_counted(size_t buckets, veilfit_text_features **out);

/**
 * The number of buckets.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_features_buckets(const veilfit_text_features *features, size_t *out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_text_features_free(veilfit_text_features *features);

/**
 * No documents yet.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_documents_new(const veilfit_text_features *features, veilfit_documents **out);

/**
 * Adds `count` documents, each at most 64 MiB of UTF-8: all of them, or none if one is refused.
 * `lens` gives their lengths in bytes. If it is NULL, they are NUL-terminated.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_documents_add_texts(veilfit_documents *documents,
                                           const char *const *texts,
                                           const size_t *lens,
                                           size_t count);

/**
 * Adds `count` documents that the host has counted: all of them, or none if one is refused.
 *
 * `buckets` and `counts` are parallel arrays of `entries` elements. The first `lens[0]` entries are the first
 * document's, the next `lens[1]` the second's, and so on. A bucket may repeat.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_documents_add_counts(veilfit_documents *documents,
                                            const uint32_t *buckets,
                                            const uint32_t *counts,
                                            size_t entries,
                                            const size_t *lens,
                                            size_t count);

/**
 * Drops the documents after the first `len`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_documents_truncate(veilfit_documents *documents, size_t len);

/**
 * The number of documents.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_documents_len(const veilfit_documents *documents, size_t *out);

/**
 * The tokens counted in all documents.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_documents_words(const veilfit_documents *documents, uint64_t *out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_documents_free(veilfit_documents *documents);

/**
 * Takes 1 to 1024 class names, and sorts them bytewise: a tie goes to the first.
 *
 * The store will hold at most `max_uploads` uploads at once. In one upload, a class has at most `max_count`
 * documents, and at most `max_count` tokens in any one bucket. The product of the two may be up to 2^48; a
 * smaller one makes uploads shorter and training faster.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_schema_new(const char *const *classes,
                                       size_t count,
                                       const veilfit_text_features *features,
                                       uint64_t max_uploads,
                                       uint64_t max_count,
                                       veilfit_text_schema **out);

/**
 * The class names, sorted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_schema_classes(const veilfit_text_schema *schema, veilfit_strings **out);

/**
 * How documents become counts.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_schema_features(const veilfit_text_schema *schema, veilfit_text_features **out);

/**
 * The most uploads that a corpus holds at once.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_schema_max_uploads(const veilfit_text_schema *schema, uint64_t *out);

/**
 * The greatest count in one upload.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_schema_max_count(const veilfit_text_schema *schema, uint64_t *out);

/**
 * The most documents in one query: 1,024 with the default buckets.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_schema_max_query_documents(const veilfit_text_schema *schema, size_t *out);

/**
 * The saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_schema_save(const veilfit_text_schema *schema, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_schema_load(const uint8_t *bytes, size_t len, veilfit_text_schema **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_text_schema_free(veilfit_text_schema *schema);

/**
 * Counts, encrypts and signs labelled documents, for `veilfit_text_corpus_add`. Each document has one of the
 * `count` labels, which are class names.
 *
 * `id` is 1 to 255 bytes of public text. A corpus takes each owner's id once, so an upload that is sent or
 * made again under the same id is not counted twice.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_text_upload(const veilfit_owner *owner,
                                         const veilfit_text_schema *schema,
                                         const char *id,
                                         const veilfit_documents *documents,
                                         const char *const *labels,
                                         size_t count,
                                         veilfit_bytes **out);

/**
 * An empty corpus.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_new(const veilfit_public_key *key,
                                       const veilfit_text_schema *schema,
                                       veilfit_text_corpus **out);

/**
 * A copy that changes independently.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_clone(const veilfit_text_corpus *corpus, veilfit_text_corpus **out);

/**
 * Adds an upload, if an owner on `roster` signed it for this key and schema under an id not used before, and the
 * roster's rules allow it. `name` may be NULL. It gets two strings: the owner and the id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_add(veilfit_text_corpus *corpus,
                                       const veilfit_roster *roster,
                                       const uint8_t *upload,
                                       size_t len,
                                       veilfit_strings **name);

/**
 * Takes an upload out again, given the very bytes that were added. Its id stays used, and models trained
 * before still reflect it. `name` may be NULL. It gets two strings: the owner and the id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_withdraw(veilfit_text_corpus *corpus,
                                            const uint8_t *upload,
                                            size_t len,
                                            veilfit_strings **name);

/**
 * As `veilfit_text_corpus_withdraw`, by owner and id. An upload that was summed in format 1 needs its bytes.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_withdraw_id(veilfit_text_corpus *corpus, const char *owner, const char *id);

/**
 * Drops the upload that an owner on `roster` names in what `veilfit_owner_withdrawal` made. Its id counts as used
 * even if the upload has not come yet. `name` may be NULL. It gets two strings: the owner and the id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_apply_withdrawal(veilfit_text_corpus *corpus,
                                                    const veilfit_roster *roster,
                                                    const uint8_t *withdrawal,
                                                    size_t len,
                                                    veilfit_strings **name);

/**
 * Adds the uploads of a corpus that was gathered elsewhere, with its record of used ids. An id that both have
 * used is refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_merge(veilfit_text_corpus *corpus, const veilfit_text_corpus *other);

/**
 * The shared key.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_key(const veilfit_text_corpus *corpus, veilfit_public_key **out);

/**
 * Two strings for each upload, its owner and its id, ordered by owner and id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_uploads(const veilfit_text_corpus *corpus, veilfit_strings **out);

/**
 * The schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_schema(const veilfit_text_corpus *corpus, veilfit_text_schema **out);

/**
 * The saved form, with the record of used ids.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_save(const veilfit_text_corpus *corpus, veilfit_bytes **out);

/**
 * Loads the saved form of a corpus under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_corpus_load(const veilfit_public_key *key,
                                        const uint8_t *bytes,
                                        size_t len,
                                        veilfit_text_corpus **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_text_corpus_free(veilfit_text_corpus *corpus);

/**
 * Trains on the uploads that the corpus has now, but for those of revoked owners. It may change while the task runs.
 * Result: `veilfit_task_take_text_model`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_train_text(const veilfit_store *store,
                                        const veilfit_text_corpus *corpus,
                                        veilfit_task **out);

/**
 * Takes the result of `veilfit_store_train_text`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_text_model(veilfit_task *task, veilfit_text_model **out);

/**
 * The schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_model_schema(const veilfit_text_model *model, veilfit_text_schema **out);

/**
 * The saved form, still encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_model_save(const veilfit_text_model *model, veilfit_bytes **out);

/**
 * Loads the saved form of a model under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_text_model_load(const veilfit_public_key *key,
                                       const uint8_t *bytes,
                                       size_t len,
                                       veilfit_text_model **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_text_model_free(veilfit_text_model *model);

/**
 * Seals and signs from one document to `veilfit_text_schema_max_query_documents`, for
 * `veilfit_store_classify_text`. The servers learn who asks, and how many documents there are.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_text_query(const veilfit_owner *owner,
                                        const veilfit_text_schema *schema,
                                        const veilfit_documents *documents,
                                        veilfit_bytes **out);

/**
 * Answers a query by an owner on the roster, for `veilfit_owner_text_labels`. A link keeps the shares of the
 * last model that it trained or used; opening any other takes about as long as training.
 * Result: `veilfit_task_take_bytes`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_classify_text(const veilfit_store *store,
                                           const veilfit_text_model *model,
                                           const uint8_t *query,
                                           size_t len,
                                           veilfit_task **out);

/**
 * Writes the label of each of the query's `count` documents, as a place in `veilfit_text_schema_classes`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_text_labels(const veilfit_owner *owner,
                                         const uint8_t *query,
                                         size_t query_len,
                                         const uint8_t *answer,
                                         size_t answer_len,
                                         size_t *out,
                                         size_t count);

/**
 * As `veilfit_owner_text_labels`, by name. Any schema but the query's is refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_text_label_names(const veilfit_owner *owner,
                                              const veilfit_text_schema *schema,
                                              const uint8_t *query,
                                              size_t query_len,
                                              const uint8_t *answer,
                                              size_t answer_len,
                                              veilfit_strings **out);

/**
 * Makes a key of 2048, 3072 or 4096 bits that one party keeps whole, such as an organisation's. It needs no
 * safe primes, so it is made far sooner, but it cannot be split.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_secret_key_generate_unsplittable(size_t bits, veilfit_secret_key **out);

/**
 * A federation with this server and no organisations yet.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_federation_new(const char *server,
                                      const veilfit_public_identity *identity,
                                      veilfit_federation **out);

/**
 * Adds an organisation, up to 1000. A run needs three or more. The order of adding makes no difference.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_federation_add(veilfit_federation *federation,
                                      const char *name,
                                      const veilfit_public_identity *identity,
                                      const veilfit_public_key *key);

/**
 * The server's name, then the organisations' names, sorted bytewise.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_federation_names(const veilfit_federation *federation, veilfit_strings **out);

/**
 * The identity of the server or of an organisation.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_federation_identity(const veilfit_federation *federation,
                                           const char *name,
                                           veilfit_public_identity **out);

/**
 * An organisation's key.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_federation_key(const veilfit_federation *federation, const char *name, veilfit_public_key **out);

/**
 * The saved form, the same for equal federations. It is not signed, so it must reach each party by a trusted
 * route, or be checked there against identities that did, with `veilfit_public_identity_equals`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_federation_save(const veilfit_federation *federation, veilfit_bytes **out);

/**
 * Loads the saved form, and checks every key in it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_federation_load(const uint8_t *bytes, size_t len, veilfit_federation **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_federation_free(veilfit_federation *federation);

/**
 * The organisation that `federation` lists under `identity` and `key`. This is its consent to that roster: it
 * takes part in no run under any other.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_organisation_new(const veilfit_identity *identity,
                                        const veilfit_secret_key *key,
                                        const veilfit_federation *federation,
                                        veilfit_organisation **out);

/**
 * One string: its name in the federation.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_organisation_name(const veilfit_organisation *organisation, veilfit_strings **out);

/**
 * Adds `values` to those of every other organisation, element by element, and gives the exact sum. All must
 * give the same range and length. The task's only peer is the server.
 * Result: `veilfit_task_take_sum`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_organisation_sum(const veilfit_organisation *organisation,
                                        const veilfit_plaintexts *values,
                                        veilfit_task **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_organisation_free(veilfit_organisation *organisation);

/**
 * The server that `federation` lists under `identity`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_aggregator_new(const veilfit_identity *identity,
                                      const veilfit_federation *federation,
                                      veilfit_aggregator **out);

/**
 * Serves one `veilfit_organisation_sum` of `count` values in `range`, and gives the sum too. If an organisation
 * drops out, the run ends for everyone with an error that names it.
 * Result: `veilfit_task_take_sum`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_aggregator_sum(const veilfit_aggregator *aggregator,
                                      const veilfit_range *range,
                                      size_t count,
                                      veilfit_task **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_aggregator_free(veilfit_aggregator *aggregator);

/**
 * Takes the result of a secure sum. Its range is the inputs' range times the number of organisations.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_sum(veilfit_task *task, veilfit_plaintexts **out);

/**
 * A column of numbers, with up to 100 decimals. Counted in steps, its bounds must be below 2^63 in magnitude.
 * A double is rounded to the range's decimals. Text with more decimals is refused, unless `rounds` is set.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_column_numeric(const char *name, const veilfit_range *range, bool rounds, veilfit_column **out);

/**
 * A copy of a numeric column in which a number outside the range counts as the nearer end of it, in any row.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_column_clipping(const veilfit_column *column, veilfit_column **out);

/**
 * A column of 1 to 65,536 categories, which keep this order.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_column_categorical(const char *name,
                                          const char *const *categories,
                                          size_t count,
                                          veilfit_column **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_column_free(veilfit_column *column);

/**
 * Takes 1 to 65,536 columns and 1 to 4096 labels. It sorts the labels bytewise: a tie goes to the first.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_new(const veilfit_column *const *columns,
                                        size_t column_count,
                                        const char *const *labels,
                                        size_t label_count,
                                        veilfit_table_schema **out);

/**
 * Reads `len` bytes of JSON, such as
 * `{"labels": ["healthy", "ill"], "columns": [{"name": "temperature", "min": 30, "max": 45, "decimals": 1},
 * {"name": "cough", "categories": ["none", "dry", "wet"]}]}`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_from_json(const char *json, size_t len, veilfit_table_schema **out);

/**
 * One string: the JSON form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_to_json(const veilfit_table_schema *schema, veilfit_strings **out);

/**
 * The labels, sorted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_labels(const veilfit_table_schema *schema, veilfit_strings **out);

/**
 * The columns' names, in the order of a row's cells.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_columns(const veilfit_table_schema *schema, veilfit_strings **out);

/**
 * The categories of the column at this position from 0. A numeric column has none.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_categories(const veilfit_table_schema *schema,
                                               size_t column,
                                               veilfit_strings **out);

/**
 * The range of the column at this position from 0, or NULL if it is categorical.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_range(const veilfit_table_schema *schema, size_t column, veilfit_range **out);

/**
 * The saved form. Equal schemas have equal saved forms.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_save(const veilfit_table_schema *schema, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_table_schema_load(const uint8_t *bytes, size_t len, veilfit_table_schema **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_table_schema_free(veilfit_table_schema *schema);

/**
 * No rows yet.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_rows_new(const veilfit_table_schema *schema, veilfit_rows **out);

/**
 * Adds rows of text: all of them, or none if one is refused. `cells` holds `count` cells, row after row, each
 * row in the schema's order. There is a label for each row, or none at all for rows to predict.
 *
 * Space round a cell is ignored, and a blank cell is empty. A category that the schema lacks is refused in a
 * row with a label; in a row to predict it matches none of the schema's. Labels and categories match in any
 * case and spacing, and numbers among them by value. A number that its column cannot hold is refused in a row with
 * a label. In a row to predict, a model in the clear takes it as it is, and an encrypted query refuses it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_rows_add_text(veilfit_rows *rows,
                                     const char *const *cells,
                                     size_t count,
                                     const char *const *labels,
                                     size_t label_count);

/**
 * As `veilfit_rows_add_text`, from doubles. NaN is an empty cell, a number is rounded to its column's decimals,
 * and a category is its position from 0. Any other whole number, such as -1, is a category that the schema lacks.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_rows_add_double(veilfit_rows *rows,
                                       const double *cells,
                                       size_t count,
                                       const char *const *labels,
                                       size_t label_count);

/**
 * Drops every row, to take the next batch of a long table.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_rows_clear(veilfit_rows *rows);

/**
 * The number of rows.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_rows_len(const veilfit_rows *rows, size_t *out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_rows_free(veilfit_rows *rows);

/**
 * No rows yet. For each label, a tally has one sum, three for each numeric column and one for each category; a
 * schema that needs more than 4,194,304 is refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_bayes_tally_new(const veilfit_table_schema *schema, veilfit_bayes_tally **out);

/**
 * Counts a batch of labelled rows, which the caller may then clear. Empty cells are skipped.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_bayes_tally_add(veilfit_bayes_tally *tally, const veilfit_rows *rows);

/**
 * The number of rows counted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_bayes_tally_rows(const veilfit_bayes_tally *tally, uint64_t *out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_bayes_tally_free(veilfit_bayes_tally *tally);

/**
 * Trains with the other organisations on the rows tallied so far, which may be none. The run starts only if all
 * parties have the tally's schema. The task's only peer is the server.
 * Result: `veilfit_task_take_bayes_model`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_organisation_train_bayes(const veilfit_organisation *organisation,
                                                const veilfit_bayes_tally *tally,
                                                veilfit_task **out);

/**
 * Serves one `veilfit_organisation_train_bayes` under this schema, and gives the model too.
 * Result: `veilfit_task_take_bayes_model`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_aggregator_train_bayes(const veilfit_aggregator *aggregator,
                                              const veilfit_table_schema *schema,
                                              veilfit_task **out);

/**
 * Takes the result of federated training.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_bayes_model(veilfit_task *task, veilfit_bayes_model **out);

/**
 * The schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_bayes_model_schema(const veilfit_bayes_model *model, veilfit_table_schema **out);

/**
 * Writes the likeliest label of each of the `count` rows, as a place in `veilfit_table_schema_labels`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_bayes_model_predict(const veilfit_bayes_model *model,
                                           const veilfit_rows *rows,
                                           size_t *out,
                                           size_t count);

/**
 * Writes, for each row in turn, the probability of each of the schema's labels. `count` is rows times labels.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_bayes_model_probabilities(const veilfit_bayes_model *model,
                                                 const veilfit_rows *rows,
                                                 double *out,
                                                 size_t count);

/**
 * One string: the JSON form. Loading it gives the very same model.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_bayes_model_to_json(const veilfit_bayes_model *model, veilfit_strings **out);

/**
 * Loads `len` bytes of the JSON form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_bayes_model_from_json(const char *json, size_t len, veilfit_bayes_model **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_bayes_model_free(veilfit_bayes_model *model);

/**
 * Encrypts labelled rows, of which the `k` nearest to a query will vote. It refuses a `k` above 1024 or the
 * number of rows, an empty cell in a numeric column, and a schema whose distances are too wide to be exact.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_model_new(const veilfit_rows *rows, size_t k, veilfit_knn_model **out);

/**
 * The schema, which clients need too.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_model_schema(const veilfit_knn_model *model, veilfit_table_schema **out);

/**
 * The number of training rows.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_model_rows(const veilfit_knn_model *model, size_t *out);

/**
 * The number of neighbours that vote.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_model_k(const veilfit_knn_model *model, size_t *out);

/**
 * The task that answers `client`, and nobody else. Calling this is how the owner lets a client in, and freeing
 * the task shuts it out. The task's peer is named "client".
 *
 * Each group of queries begins with a `VEILFIT_EVENT_JOB`. One that fails shows as a fault, and the task goes on.
 * It ends only after `veilfit_task_peer_gone`, with `VEILFIT_ERROR_PEER_GONE`. Any number of these may run at once.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_model_serve(const veilfit_knn_model *model,
                                       const veilfit_identity *owner,
                                       const veilfit_public_identity *client,
                                       veilfit_task **out);

/**
 * The saved form, encrypted so that only `owner` can load it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_model_save(const veilfit_knn_model *model,
                                      const veilfit_identity *owner,
                                      veilfit_bytes **out);

/**
 * Loads the saved form of a model that `owner` saved.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_model_load(const veilfit_identity *owner,
                                      const uint8_t *bytes,
                                      size_t len,
                                      veilfit_knn_model **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_knn_model_free(veilfit_knn_model *model);

/**
 * A client that talks to `owner` and nobody else, and only if that has a model with this schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_client_new(const veilfit_identity *identity,
                                      const veilfit_public_identity *owner,
                                      const veilfit_table_schema *schema,
                                      veilfit_knn_client **out);

/**
 * Asks for each row's label. The task's peer is named "model owner", and learns how many rows there are.
 *
 * The first task on a link fetches the encrypted training set. Progress events name the steps "training set",
 * "distances", "nearest", "vote" and "labels"; the last counts the rows answered.
 * Result: `veilfit_task_take_knn_labels`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_knn_client_classify(const veilfit_knn_client *client,
                                           const veilfit_rows *queries,
                                           veilfit_task **out);

/**
 * Takes the label of each of the `count` rows, as a place in `veilfit_table_schema_labels`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_knn_labels(veilfit_task *task, size_t *out, size_t count);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_knn_client_free(veilfit_knn_client *client);

/**
 * Takes 1 to 65,536 item names of 1 to 1024 bytes each, and sorts them bytewise.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_schema_new(const char *const *items, size_t count, veilfit_basket_schema **out);

/**
 * The item names, sorted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_schema_items(const veilfit_basket_schema *schema, veilfit_strings **out);

/**
 * The most baskets in a collection: 10,000,000, or 2^32 divided by the number of items if that is less.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_schema_max_baskets(const veilfit_basket_schema *schema, size_t *out);

/**
 * The saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_schema_save(const veilfit_basket_schema *schema, veilfit_bytes **out);

/**
 * Loads the saved form.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_schema_load(const uint8_t *bytes, size_t len, veilfit_basket_schema **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_basket_schema_free(veilfit_basket_schema *schema);

/**
 * No baskets yet.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_baskets_new(const veilfit_basket_schema *schema, veilfit_baskets **out);

/**
 * Adds one basket of the schema's items, in any order. A repeated item counts once, and a basket may be empty.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_baskets_add(veilfit_baskets *baskets, const char *const *items, size_t count);

/**
 * The number of baskets.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_baskets_len(const veilfit_baskets *baskets, size_t *out);

/**
 * The items of one basket, sorted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_baskets_get(const veilfit_baskets *baskets, size_t index, veilfit_strings **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_baskets_free(veilfit_baskets *baskets);

/**
 * Encrypts baskets under this owner's key and signs them, for `veilfit_basket_collection_add`.
 * `id` is 1 to 255 bytes of public text. A collection takes each owner's id once.
 * Fewer than the rule `min_rows` asks for, 10 by default, are refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_basket_upload(const veilfit_owner *owner,
                                           const char *id,
                                           const veilfit_baskets *baskets,
                                           veilfit_bytes **out);

/**
 * The baskets in one of this owner's own uploads, such as `veilfit_basket_collection_fetch` gives.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_open_baskets(const veilfit_owner *owner,
                                          const veilfit_basket_schema *schema,
                                          const uint8_t *upload,
                                          size_t len,
                                          veilfit_baskets **out);

/**
 * An empty collection.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_new(const veilfit_public_key *key,
                                             const veilfit_basket_schema *schema,
                                             veilfit_basket_collection **out);

/**
 * A copy that changes independently.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_clone(const veilfit_basket_collection *collection,
                                               veilfit_basket_collection **out);

/**
 * Adds an upload, if an owner on `roster` signed it for this key and schema under an id not used before, and the
 * roster's rules allow it. `name` may be NULL. It gets two strings: the owner and the id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_add(veilfit_basket_collection *collection,
                                             const veilfit_roster *roster,
                                             const uint8_t *upload,
                                             size_t len,
                                             veilfit_strings **name);

/**
 * Drops an upload, whose id stays used. Earlier results still reflect it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_withdraw(veilfit_basket_collection *collection,
                                                  const char *owner,
                                                  const char *id);

/**
 * Drops the upload that an owner on `roster` names in what `veilfit_owner_withdrawal` made. Its id counts as used
 * even if the upload has not come yet. `name` may be NULL. It gets two strings: the owner and the id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_apply_withdrawal(veilfit_basket_collection *collection,
                                                          const veilfit_roster *roster,
                                                          const uint8_t *withdrawal,
                                                          size_t len,
                                                          veilfit_strings **name);

/**
 * An upload as it was added, for `veilfit_owner_open_baskets`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_fetch(const veilfit_basket_collection *collection,
                                               const char *owner,
                                               const char *id,
                                               veilfit_bytes **out);

/**
 * Two strings for each upload, its owner and its id, ordered by owner and id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_uploads(const veilfit_basket_collection *collection, veilfit_strings **out);

/**
 * The number of baskets in all uploads.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_baskets(const veilfit_basket_collection *collection, size_t *out);

/**
 * The schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_schema(const veilfit_basket_collection *collection,
                                                veilfit_basket_schema **out);

/**
 * The saved form, with the record of used ids.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_save(const veilfit_basket_collection *collection, veilfit_bytes **out);

/**
 * Loads the saved form of a collection under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_basket_collection_load(const veilfit_public_key *key,
                                              const uint8_t *bytes,
                                              size_t len,
                                              veilfit_basket_collection **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_basket_collection_free(veilfit_basket_collection *collection);

/**
 * Finds the frequent itemsets in the uploads that the collection has now, but for those of revoked owners. It may
 * change while the task runs.
 *
 * An itemset is frequent if it is in at least `min_count` baskets, or in at least the part `min_fraction` of
 * all: give one, and 0 for the other. It has at most `max_size` items, or any number if that is 0. The task fails
 * with `VEILFIT_ERROR_RANGE` before a level that would bring its candidates past `max_candidates`.
 * A minimum support below the rule `min_count`, 3 by default, is refused.
 * Progress counts baskets in the step "load", then candidates in "level 1", "level 2" and so on.
 * Result: `veilfit_task_take_frequent_itemsets`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_mine_itemsets(const veilfit_store *store,
                                           const veilfit_basket_collection *collection,
                                           uint64_t min_count,
                                           double min_fraction,
                                           size_t max_size,
                                           size_t max_candidates,
                                           veilfit_task **out);

/**
 * Takes the result of `veilfit_store_mine_itemsets`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_frequent_itemsets(veilfit_task *task, veilfit_frequent_itemsets **out);

/**
 * The number of itemsets.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_frequent_itemsets_len(const veilfit_frequent_itemsets *found, size_t *out);

/**
 * The items of one itemset, sorted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_frequent_itemsets_items(const veilfit_frequent_itemsets *found,
                                               size_t index,
                                               veilfit_strings **out);

/**
 * The number of levels that the run took.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_frequent_itemsets_levels(const veilfit_frequent_itemsets *found, size_t *out);

/**
 * Writes how many candidates each of the `levels` had, which is what the lead learned.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_frequent_itemsets_candidates(const veilfit_frequent_itemsets *found, size_t *out, size_t levels);

/**
 * The saved form. The itemsets in it are not encrypted, and their supports are.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_frequent_itemsets_save(const veilfit_frequent_itemsets *found, veilfit_bytes **out);

/**
 * Loads the saved form of a run's results under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_frequent_itemsets_load(const veilfit_public_key *key,
                                              const uint8_t *bytes,
                                              size_t len,
                                              veilfit_frequent_itemsets **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_frequent_itemsets_free(veilfit_frequent_itemsets *found);

/**
 * The itemsets and their supports in a message that only the owner `recipient` can read, with
 * `veilfit_owner_open_supports`. The subject says which run this is, so that the network cannot pass off another.
 * Result: `veilfit_task_take_bytes`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_deliver_supports(const veilfit_store *store,
                                              const veilfit_frequent_itemsets *found,
                                              const char *recipient,
                                              const char *subject,
                                              veilfit_task **out);

/**
 * The supports in a delivery, if the store signed it for this owner, schema and subject.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_open_supports(const veilfit_owner *owner,
                                           const veilfit_basket_schema *schema,
                                           const uint8_t *delivery,
                                           size_t len,
                                           const char *subject,
                                           veilfit_supports **out);

/**
 * The number of baskets that were mined.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_supports_baskets(const veilfit_supports *supports, size_t *out);

/**
 * The number of itemsets.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_supports_len(const veilfit_supports *supports, size_t *out);

/**
 * The items of one itemset, sorted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_supports_items(const veilfit_supports *supports, size_t index, veilfit_strings **out);

/**
 * Writes the support of each of the `count` itemsets: the number of baskets that hold it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_supports_counts(const veilfit_supports *supports, uint64_t *out, size_t count);

/**
 * Every rule that splits a frequent itemset in two and has at least this confidence, from 0 to 1. The most
 * confident come first, and ties go by lift. More than 4,194,304 are an error.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_supports_rules(const veilfit_supports *supports, double min_confidence, veilfit_rules **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_supports_free(veilfit_supports *supports);

/**
 * The number of rules.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_rules_len(const veilfit_rules *rules, size_t *out);

/**
 * Writes each of the `count` rules.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_rules_get(const veilfit_rules *rules, veilfit_rule *out, size_t count);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_rules_free(veilfit_rules *rules);

/**
 * Encrypts labelled rows under this owner's key and signs them, for `veilfit_logistic_collection_add`.
 * `id` is 1 to 255 bytes of public text. A collection takes each owner's id once.
 * Fewer than the rule `min_rows` asks for, 10 by default, are refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_logistic_upload(const veilfit_owner *owner,
                                             const char *id,
                                             const veilfit_rows *rows,
                                             veilfit_bytes **out);

/**
 * An empty collection, if logistic regression can train on this schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_new(const veilfit_public_key *key,
                                               const veilfit_table_schema *schema,
                                               veilfit_logistic_collection **out);

/**
 * A copy that changes independently.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_clone(const veilfit_logistic_collection *collection,
                                                 veilfit_logistic_collection **out);

/**
 * Adds an upload, if an owner on `roster` signed it for this key and schema under an id not used before, and the
 * roster's rules allow it. `name` may be NULL. It gets two strings: the owner and the id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_add(veilfit_logistic_collection *collection,
                                               const veilfit_roster *roster,
                                               const uint8_t *upload,
                                               size_t len,
                                               veilfit_strings **name);

/**
 * Drops an upload, whose id stays used. Earlier models still reflect it.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_withdraw(veilfit_logistic_collection *collection,
                                                    const char *owner,
                                                    const char *id);

/**
 * Drops the upload that an owner on `roster` names in what `veilfit_owner_withdrawal` made. Its id counts as used
 * even if the upload has not come yet. `name` may be NULL. It gets two strings: the owner and the id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_apply_withdrawal(veilfit_logistic_collection *collection,
                                                            const veilfit_roster *roster,
                                                            const uint8_t *withdrawal,
                                                            size_t len,
                                                            veilfit_strings **name);

/**
 * Two strings for each upload, its owner and its id, ordered by owner and id.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_uploads(const veilfit_logistic_collection *collection,
                                                   veilfit_strings **out);

/**
 * The number of rows in all uploads.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_rows(const veilfit_logistic_collection *collection, size_t *out);

/**
 * The schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_schema(const veilfit_logistic_collection *collection,
                                                  veilfit_table_schema **out);

/**
 * The saved form, with the record of used ids.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_save(const veilfit_logistic_collection *collection, veilfit_bytes **out);

/**
 * Loads the saved form of a collection under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_collection_load(const veilfit_public_key *key,
                                                const uint8_t *bytes,
                                                size_t len,
                                                veilfit_logistic_collection **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_logistic_collection_free(veilfit_logistic_collection *collection);

/**
 * Trains on the uploads that the collection has now, but for those of revoked owners. It may change while the task
 * runs.
 *
 * Only the `count` recipients, owners on the roster, can ever open the model; there may be none. `run` is a
 * public name of at most 255 bytes, which a recipient must know. `c` is the inverse of the regularisation's
 * strength, from 0.0001 to 10000; 1 is usual. `iterations` is an exact number of steps, at most 100, or 0 to go
 * on until training converges. The servers then learn whether that took more than the usual steps.
 * Result: `veilfit_task_take_encrypted_logistic_model`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_train_logistic(const veilfit_store *store,
                                            const veilfit_logistic_collection *collection,
                                            const char *run,
                                            const char *const *recipients,
                                            size_t count,
                                            double c,
                                            size_t iterations,
                                            veilfit_task **out);

/**
 * Takes the result of `veilfit_store_train_logistic`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_task_take_encrypted_logistic_model(veilfit_task *task, veilfit_encrypted_logistic_model **out);

/**
 * The message for a recipient that the run named, which `veilfit_owner_logistic_model` opens.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_encrypted_logistic_model_delivery(const veilfit_encrypted_logistic_model *model,
                                                         const char *recipient,
                                                         veilfit_bytes **out);

/**
 * The schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_encrypted_logistic_model_schema(const veilfit_encrypted_logistic_model *model,
                                                       veilfit_table_schema **out);

/**
 * The saved form, still encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_encrypted_logistic_model_save(const veilfit_encrypted_logistic_model *model,
                                                     veilfit_bytes **out);

/**
 * Loads the saved form of a model under `key`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_encrypted_logistic_model_load(const veilfit_public_key *key,
                                                     const uint8_t *bytes,
                                                     size_t len,
                                                     veilfit_encrypted_logistic_model **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_encrypted_logistic_model_free(veilfit_encrypted_logistic_model *model);

/**
 * The model in a delivery, if the store signed it for this owner, schema and run. It fails with
 * `VEILFIT_ERROR_NOT_CONVERGED` if training stopped short of the optimum, and with `VEILFIT_ERROR_RANGE` if a
 * column varies too little in the training rows for its range.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_logistic_model(const veilfit_owner *owner,
                                            const veilfit_table_schema *schema,
                                            const char *run,
                                            const uint8_t *delivery,
                                            size_t len,
                                            veilfit_logistic_model **out);

/**
 * Writes the likeliest label of each of the `count` rows, as a place in `veilfit_table_schema_labels`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_model_predict(const veilfit_logistic_model *model,
                                              const veilfit_rows *rows,
                                              size_t *out,
                                              size_t count);

/**
 * Writes, for each row in turn, the probability of each label. `count` is rows times labels.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_model_probabilities(const veilfit_logistic_model *model,
                                                    const veilfit_rows *rows,
                                                    double *out,
                                                    size_t count);

/**
 * The schema.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_model_schema(const veilfit_logistic_model *model, veilfit_table_schema **out);

/**
 * The number of rows that it was trained on.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_model_rows(const veilfit_logistic_model *model, size_t *out);

/**
 * The Euclidean norm of the objective's gradient at this model, over the standardised weights.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_model_gradient_norm(const veilfit_logistic_model *model, double *out);

/**
 * The JSON form, as one string. It is not encrypted.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_model_to_json(const veilfit_logistic_model *model, veilfit_strings **out);

/**
 * Reads the JSON form, which is `len` bytes long.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_logistic_model_from_json(const char *json, size_t len, veilfit_logistic_model **out);

/**
 * Frees the handle. Accepts NULL.
 */
void veilfit_logistic_model_free(veilfit_logistic_model *model);

/**
 * Seals and signs 1 to 65,536 rows, for `veilfit_store_classify_logistic`. Any labels are left out. The servers
 * learn who asks, and how many rows there are.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_logistic_query(const veilfit_owner *owner, const veilfit_rows *rows, veilfit_bytes **out);

/**
 * Answers a query by an owner on the roster, for `veilfit_owner_logistic_labels`.
 * Result: `veilfit_task_take_bytes`.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_store_classify_logistic(const veilfit_store *store,
                                               const veilfit_encrypted_logistic_model *model,
                                               const uint8_t *query,
                                               size_t len,
                                               veilfit_task **out);

/**
 * Writes the label of each of the query's `count` rows, as a place in `veilfit_table_schema_labels`. It fails
 * with `VEILFIT_ERROR_NOT_CONVERGED` if the model's training stopped short of the optimum, and with
 * `VEILFIT_ERROR_RANGE` if a column varies too little in the training rows for its range.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_logistic_labels(const veilfit_owner *owner,
                                             const uint8_t *query,
                                             size_t query_len,
                                             const uint8_t *answer,
                                             size_t answer_len,
                                             size_t *out,
                                             size_t count);

/**
 * As `veilfit_owner_logistic_labels`, by name. Any schema but the query's is refused.
 */
VEILFIT_NODISCARD
veilfit_error *veilfit_owner_logistic_label_names(const veilfit_owner *owner,
                                                  const veilfit_table_schema *schema,
                                                  const uint8_t *query,
                                                  size_t query_len,
                                                  const uint8_t *answer,
                                                  size_t answer_len,
                                                  veilfit_strings **out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* VEILFIT_H */
