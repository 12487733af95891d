// Logistic regression.
#include <cmath>

#include "support.hpp"

TEST(a_logistic_model_predicts_at_its_recipient_and_at_the_store) {
    Deployment all = deploy();
    const PublicKey key = secret_key().public_key();
    TableSchema schema({Column::numeric("fever", Range::parse("30", "45", 1))}, {"well", "ill"});
    Rows train(schema), asked(schema);
    train.add_double({37, 37, 39, 39}, {"well", "well", "ill", "ill"});
    asked.add_text({"39", "36"});

    LogisticCollection twice(key, schema);
    twice.add(all.roster, logistic_upload(all.owner, "1", train));
    twice.withdraw(twice.add(all.roster, logistic_upload(all.owner, "2", train)));
    twice.add(all.roster, logistic_upload(all.bo, "3", train));
    CHECK(twice.apply_withdrawal(all.roster, all.bo.withdrawal("3")) == UploadId{"bo", "3"});
    const auto collection = LogisticCollection::load(key, twice.clone().save());
    CHECK(collection.rows() == 4 && collection.uploads().at(0).id == "1");
    refused(VEILFIT_ERROR_INVALID_ARGUMENT, [&] { return train_logistic(all.store, collection, "run", {}, {1, 101}); });

    const auto trained = all.run(train_logistic(all.store, collection, "run", {"ann"}));
    const auto kept = EncryptedLogisticModel::load(key, trained.save());
    refused(VEILFIT_ERROR_REFUSED, [&] { logistic_model(all.owner, kept.schema(), "other", kept.delivery("ann")); });
    const auto model =
        LogisticModel::from_json(logistic_model(all.owner, collection.schema(), "run", kept.delivery("ann")).to_json());
    CHECK(model.rows() == 4 && model.gradient_norm() < 0.001);

    // The rows are at -1 and 1 once standardised, so the weight solves w = 4 / (1 + e^w): 1.0426.
    const auto probabilities = model.probabilities(asked);
    CHECK(std::abs(probabilities.at(0) - 0.7394) < 0.001 && std::abs(probabilities.at(3) - 0.8895) < 0.001);
    const Bytes query = logistic_query(all.owner, asked);
    const Bytes answer = all.run(classify_logistic(all.store, kept, query));
    CHECK(logistic_label_names(all.owner, kept.schema(), query, answer) == Texts{"ill", "well"});
    const auto labels = logistic_labels(all.owner, query, answer, 2);
    CHECK(labels == std::vector<size_t>{0, 1} && labels == model.predict(asked));
}
