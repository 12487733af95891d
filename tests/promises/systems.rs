//! Every protocol and system as a small job whose answer is known.

use std::fmt::Debug;

use veilfit::*;

use super::parties::*;

/// A job with its inputs encrypted and signed, which can be run again and again.
pub struct Job {
    pub expected: String,
    /// The length of each upload and query.
    pub sent: Vec<usize>,
    /// Gives the answer of each party that gets one.
    pub run: Box<Run>,
}

type Run = dyn Fn(&mut Servers, Observer) -> Vec<Result<String>>;
pub type System = (&'static str, fn(&'static Inputs) -> Result<Job>);

pub const SYSTEMS: [System; 13] = [
    ("multiply", multiply),
    ("compare", compare),
    ("compare openly", compare_openly),
    ("ln", ln),
    ("deliver", deliver),
    ("secure sum", secure_sum),
    ("federated Bayes", federated_bayes),
    ("text training", text_training),
    ("text query", text_query),
    ("kNN", knn),
    ("itemsets", itemsets),
    ("logistic training", logistic_training),
    ("logistic query", logistic_query),
];

/// Jobs that take another course: on vectors whose ranges are only claimed, and one that the lead refuses.
pub const VARIANTS: [System; 4] = [
    ("multiply, claimed", multiply_claimed),
    ("compare, claimed", compare_claimed),
    ("deliver, claimed", deliver_claimed),
    ("refusal", refusal),
];

/// The systems, then the variants.
pub fn all_jobs() -> impl Iterator<Item = System> {
    SYSTEMS.into_iter().chain(VARIANTS)
}

fn job_of_many<T: Debug>(
    expected: impl Debug,
    sent: Vec<usize>,
    run: impl Fn(&mut Servers, Observer) -> Vec<Result<T>> + 'static,
) -> Result<Job> {
    let written = |answer: Result<T>| Ok(format!("{:?}", answer?));
    let run: Box<Run> = Box::new(move |servers, observer| run(servers, observer).into_iter().map(written).collect());
    Ok(Job { expected: format!("{expected:?}"), sent, run })
}

fn job<T: Debug>(
    expected: impl Debug,
    sent: Vec<usize>,
    run: impl Fn(&mut Servers, Observer) -> Result<T> + 'static,
) -> Result<Job> {
    job_of_many(expected, sent, move |servers, observer| vec![run(servers, observer)])
}

fn operands(inputs: &Inputs) -> Result<[Ciphertexts; 2]> {
    Ok([key().encrypt(&small(&inputs.x))?, key().encrypt(&small(&inputs.y))?])
}

/// The same, after they have been saved and loaded.
fn claimed_operands(inputs: &Inputs) -> Result<[Ciphertexts; 2]> {
    let reload = |vector: Ciphertexts| Ciphertexts::from_bytes(key(), &vector.to_bytes()?);
    let [x, y] = operands(inputs)?;
    Ok([reload(x)?, reload(y)?])
}

fn pairwise(inputs: &Inputs, operation: fn(i64, i64) -> i64) -> [i64; 3] {
    [0, 1, 2].map(|place| operation(inputs.x[place], inputs.y[place]))
}

fn multiply(inputs: &Inputs) -> Result<Job> {
    multiply_vectors(inputs, operands(inputs)?)
}

fn multiply_claimed(inputs: &Inputs) -> Result<Job> {
    multiply_vectors(inputs, claimed_operands(inputs)?)
}

fn multiply_vectors(inputs: &Inputs, [x, y]: [Ciphertexts; 2]) -> Result<Job> {
    job(pairwise(inputs, |x, y| x * y), vec![], move |servers, observer| {
        SECRET.decrypt(&servers.run(observer, |store| store.multiply(&x, &y))?)?.to_i64()
    })
}

fn compare(inputs: &Inputs) -> Result<Job> {
    compare_vectors(inputs, operands(inputs)?)
}

fn compare_claimed(inputs: &Inputs) -> Result<Job> {
    compare_vectors(inputs, claimed_operands(inputs)?)
}

fn compare_vectors(inputs: &Inputs, [x, y]: [Ciphertexts; 2]) -> Result<Job> {
    job(pairwise(inputs, |x, y| (x - y).signum()), vec![], move |servers, observer| {
        SECRET.decrypt(&servers.run(observer, |store| store.compare(&x, &y))?)?.to_i64()
    })
}

fn compare_openly(inputs: &Inputs) -> Result<Job> {
    let [x, y] = operands(inputs)?;
    job(pairwise(inputs, |x, y| (x - y).signum()), vec![], move |servers, observer| {
        servers.run(observer, |store| store.compare_openly(&x, &y))
    })
}

fn ln(inputs: &Inputs) -> Result<Job> {
    let ([x, _], rounded) = (operands(inputs)?, |ln: f64| (1e3 * ln).round() as i64);
    job(inputs.x.map(|x| rounded((x.max(1) as f64).ln())), vec![], move |servers, observer| {
        let logarithms = SECRET.decrypt(&servers.run(observer, |store| store.ln(&x))?.values)?;
        Ok(logarithms.to_f64()?.into_iter().map(rounded).collect::<Vec<_>>())
    })
}

fn deliver(inputs: &Inputs) -> Result<Job> {
    deliver_vectors(inputs, operands(inputs)?)
}

fn deliver_claimed(inputs: &Inputs) -> Result<Job> {
    deliver_vectors(inputs, claimed_operands(inputs)?)
}

fn deliver_vectors(inputs: &Inputs, [x, _]: [Ciphertexts; 2]) -> Result<Job> {
    job(inputs.x, vec![], move |servers, observer| {
        ANN.open(&servers.deliver(observer, |store| store.deliver(&x, "ann", SUBJECT))?, SUBJECT)?.to_i64()
    })
}

/// The lead's host refuses to multiply, and is then asked again.
fn refusal(inputs: &Inputs) -> Result<Job> {
    let [x, y] = operands(inputs)?;
    job(pairwise(inputs, |x, y| x * y), vec![], move |servers, observer| {
        let mut refusing = |observed: Observed| match observed {
            Observed::Job { refusal, .. } => *refusal = Some("not today".into()),
            other => observer(other),
        };
        let error = servers.run(&mut refusing, |store| store.multiply(&x, &y)).expect_err("the job was refused");
        if !error.to_string().contains("not today") {
            return Err(error);
        }
        SECRET.decrypt(&servers.run(observer, |store| store.multiply(&x, &y))?)?.to_i64()
    })
}

fn secure_sum(inputs: &Inputs) -> Result<Job> {
    let terms = [inputs.x, inputs.y, inputs.x].map(|own| small(&own));
    job_of_many(pairwise(inputs, |x, y| x + y + x), vec![], move |_, observer| {
        let sums = run_federation(observer, |server| server.sum(terms[0].range(), 3), |at, own| own.sum(&terms[at]));
        sums.into_iter().map(|sum| sum?.to_i64()).collect()
    })
}

fn federated_bayes(inputs: &'static Inputs) -> Result<Job> {
    job_of_many(inputs.labels, vec![], |_, observer| {
        inputs.train_bayes(observer).into_iter().map(|model| model?.predict(&inputs.asked_rows())).collect()
    })
}

/// The query that checks the model finds its shares on the link.
fn text_training(inputs: &Inputs) -> Result<Job> {
    let (upload, query) = (inputs.text_upload("first")?, inputs.text_query()?);
    let corpus = text_corpus(&upload)?;
    job(inputs.labels, vec![upload.len()], move |servers, observer| {
        let model = servers.run(observer, |store| store.train_text(&corpus))?;
        ANN.text_labels(&query, &servers.deliver(observer, |store| store.classify_text(&model, &query))?)
    })
}

fn text_query(inputs: &Inputs) -> Result<Job> {
    let (corpus, query) = (text_corpus(&inputs.text_upload("first")?)?, inputs.text_query()?);
    let model = run(|store| store.train_text(&corpus))?;
    job(inputs.labels, vec![query.len()], move |servers, observer| {
        ANN.text_labels(&query, &servers.deliver(observer, |store| store.classify_text(&model, &query))?)
    })
}

fn knn(inputs: &Inputs) -> Result<Job> {
    let (model, queries) = (KnnModel::new(&inputs.rows(), 1)?, inputs.asked_rows());
    job(inputs.labels, vec![], move |servers, observer| servers.nearest(observer, &model, &queries))
}

fn itemsets(inputs: &Inputs) -> Result<Job> {
    let upload = inputs.basket_upload("first")?;
    let collection = basket_collection(&upload)?;
    job(inputs.frequent, vec![upload.len()], move |servers, observer| {
        let found = servers.run(observer, |store| mine(store, &collection))?;
        supports(&servers.deliver(observer, |store| store.deliver_supports(&found, "ann", SUBJECT))?)
    })
}

fn logistic_training(inputs: &'static Inputs) -> Result<Job> {
    let upload = ANN.logistic_upload("first", &inputs.rows())?;
    let collection = logistic_collection(&upload)?;
    job(inputs.labels, vec![upload.len()], move |servers, observer| {
        let model = servers.run(observer, |store| train_logistic(store, &collection))?;
        servers.delivered.push(model.delivery("ann")?.len());
        logistic_model(&model)?.predict(&inputs.asked_rows())
    })
}

fn logistic_query(inputs: &Inputs) -> Result<Job> {
    let collection = logistic_collection(&ANN.logistic_upload("first", &inputs.rows())?)?;
    let (model, query) = (run(|store| train_logistic(store, &collection))?, ANN.logistic_query(&inputs.asked_rows())?);
    job(inputs.labels, vec![query.len()], move |servers, observer| {
        ANN.logistic_labels(&query, &servers.deliver(observer, |store| store.classify_logistic(&model, &query))?)
    })
}

impl Job {
    /// Runs it, and fails unless every answer is right.
    pub fn check(&self, servers: &mut Servers, observer: Observer) {
        for answer in (self.run)(servers, observer) {
            assert_eq!(answer.as_ref(), Ok(&self.expected));
        }
    }
}
