// Logistic regression. Hospitals upload their patients' rows, and one takes its upload back. Two clouds train on the
// rest, and a registry gets the model. Neither cloud sees a row, a mean or a weight.
//
// All roles run in this process, but each uses only its own secrets. The patients are made up.
#include <cmath>
#include <print>
#include <random>
#include <veilfit.hpp>

using namespace veilfit;

static const char *const SCHEMA = R"({
    "labels": ["discharged", "readmitted"],
    "columns": [
        {"name": "age", "min": 0, "max": 120},
        {"name": "troponin", "min": 0, "max": 100, "decimals": 3},
        {"name": "platelets", "min": 0, "max": 2000000},
        {"name": "smoker", "categories": ["never", "former", "current"]}
    ]
})";

/// Each hospital has patients of another age, and one in ten lacks a troponin value.
static Rows patients(const TableSchema &schema, int count, double usual_age) {
    static std::mt19937 random;
    auto around = [](double middle, double reach) { return middle + reach * (random() / 2147483648.0 - 1); };
    Rows rows(schema);
    for (int i = 0; i < count; i++) {
        double age = around(usual_age, 20), troponin = around(0.05, 0.045), smoker = random() % 3;
        double risk = 0.06 * (age - 65) + 30 * (troponin - 0.05) + 0.7 * (smoker - 1);
        bool readmitted = around(0.5, 0.5) < 1 / (1 + std::exp(-risk));
        rows.add_double({age, i % 10 ? troponin : NAN, around(275000, 125000), smoker},
                        {readmitted ? "readmitted" : "discharged"});
    }
    return rows;
}

int main() try {
    // The dealer splits a key between the two clouds and forgets it.
    auto shares = SecretKey::generate(VEILFIT_DEFAULT_KEY_BITS).split(2, 2);
    auto key = shares[0].public_key();
    auto schema = TableSchema::from_json(SCHEMA);

    // Rules that are left out keep their defaults. Each owner signs them into its uploads, and the lead enforces them.
    Roster roster(key);
    roster.set_name("readmission study");
    roster.set_rules(R"({"receive": ["registry"], "max_runs": 1})");
    auto first_cloud = Identity::generate(), second_cloud = Identity::generate();
    roster.add_server("store", VEILFIT_ROLE_STORE, first_cloud.public_identity());
    roster.add_server("lead", VEILFIT_ROLE_LEAD, second_cloud.public_identity());
    auto join = [&](const std::string &name) {
        auto identity = Identity::generate();
        auto own_key = OwnerSecretKey::generate(key);
        roster.add_owner(name, identity.public_identity(), own_key.public_key());
        return Owner(identity, own_key, roster);
    };

    LogisticCollection collection(key, schema);
    for (auto [name, count, age] : {std::tuple{"city", 300, 55}, {"county", 200, 65}, {"seaside", 100, 80}}) {
        Bytes upload = logistic_upload(join(name), "2026", patients(schema, count, age));
        std::println("{} encrypts {} rows under its own key: {} bytes", name, count, upload.size());
        collection.add(roster, upload);
    }
    Owner lakeside = join("lakeside"), registry = join("registry"), doctor = join("doctor");
    collection.add(roster, logistic_upload(lakeside, "2026", patients(schema, 50, 70)));
    std::println("everyone compares the roster's fingerprint: {}", roster.fingerprint());

    Store store(first_cloud, shares[0], roster);
    Node lead(second_cloud, shares[1], roster);
    LocalNetwork network;
    network.add_server("lead", lead.serve());

    // A budget needs a journal that outlasts a restart, when this would be Journal::load(key, saved_journal).
    Journal journal(key);
    lead.set_journal(journal);
    Bytes saved_journal = journal.save();

    // The lead's host sees each job before any work, and could call network.refuse. It saves the journal then, and
    // after each withdrawal.
    auto lead_host = [&](const std::string &server, const Event &event) {
        if (auto *job = std::get_if<Job>(&event)) {
            std::println("{} is asked for {}", server, job->description);
            saved_journal = journal.save();
        }
    };
    auto train = [&] {
        return network.run("store", train_logistic(store, collection, "readmission", {"registry"}), lead_host);
    };

    std::println("lakeside withdraws its upload, and tells the lead");
    Bytes withdrawal = lakeside.withdrawal("2026");
    journal.withdraw(roster, withdrawal);
    saved_journal = journal.save();
    try {
        train();
        return 1;
    } catch (const Error &refusal) {
        if (refusal.code() != VEILFIT_ERROR_REFUSED) throw;
        std::println("store, which still has it, is refused: {}", refusal.what());
    }

    collection.apply_withdrawal(roster, withdrawal);
    std::println("store and lead train on the other {} rows", collection.rows());
    auto encrypted = train();

    Rows asked(schema);
    asked.add_text({"45", "0.020", "250000", "never", "70", "", "180000", "former", "85", "0.080", "310000", "current"});
    LogisticModel model = logistic_model(registry, schema, "readmission", encrypted.delivery("registry"));
    std::println("registry opens the model, whose gradient's norm is {:.2}, and predicts alone", model.gradient_norm());
    auto chances = model.probabilities(asked);

    std::println("doctor, who is no recipient, seals the same rows and gets only their labels");
    Bytes query = logistic_query(doctor, asked);
    Bytes answer = network.run("store", classify_logistic(store, encrypted, query), lead_host);
    auto labels = logistic_labels(doctor, query, answer, asked.size());
    for (size_t i = 0; i < labels.size(); i++)
        std::println("patient {}: {}; chance of readmission {:.2}", i + 1, schema.labels()[labels[i]],
                     chances[2 * i + 1]);
    std::println("the lead's saved journal: {}", Journal::load(key, saved_journal).to_json());
    return labels == model.predict(asked) ? 0 : 1;
} catch (const Error &error) {
    std::println(stderr, "error: {}", error.what());
    return 1;
}
