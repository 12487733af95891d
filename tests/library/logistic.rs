//! Logistic regression, against the optimum that plain arithmetic finds.

use std::sync::LazyLock;

use rand_core::Rng;
use veilfit::*;

use crate::deployment::Deployment;
use crate::support::{key, refused, seeded, strings};

const NOBODY: &[&str] = &[];
const EMPTY: f64 = f64::NAN;

/// Cells as [`Rows::push_f64`] takes them, and a label's place.
type Row = (Vec<f64>, usize);

fn numeric(name: &str, min: &str, max: &str, decimals: u32) -> Column {
    Column::numeric(name, &Range::parse(min, max, decimals).unwrap(), false).unwrap()
}

fn rows(schema: &TableSchema, table: &[Row], labelled: bool) -> Rows {
    let mut rows = Rows::new(schema);
    table.iter().for_each(|(cells, label)| rows.push_f64(cells, labelled.then(|| &*schema.labels()[*label])).unwrap());
    rows
}

/// Each part is one upload, by the first two owners in turn.
fn collect(deployment: &Deployment, schema: &TableSchema, parts: &[&[Row]]) -> LogisticCollection {
    let mut collection = LogisticCollection::new(key(), schema);
    for (place, part) in parts.iter().enumerate() {
        let upload = deployment.owner(place % 2).logistic_upload(&place.to_string(), &rows(schema, part, true));
        collection.add(&deployment.roster, &upload.unwrap()).unwrap();
    }
    collection
}

fn train(
    deployment: &mut Deployment,
    collection: &LogisticCollection,
    options: LogisticOptions,
) -> EncryptedLogisticModel {
    deployment.run(|store| store.train_logistic(collection, "run", &["asker"], &options)).unwrap()
}

fn receive(deployment: &Deployment, model: &EncryptedLogisticModel) -> Result<LogisticModel> {
    deployment.owner(2).logistic_model(model.schema(), "run", model.delivery("asker")?)
}

fn ask(deployment: &mut Deployment, model: &EncryptedLogisticModel, rows: &Rows) -> Result<Vec<usize>> {
    let query = deployment.owner(1).logistic_query(rows)?;
    let answer = deployment.run(|store| store.classify_logistic(model, &query))?;
    let (asker, schema) = (deployment.owner(1), rows.schema());
    let places = asker.logistic_labels(&query, &answer)?;
    let names = asker.logistic_label_names(schema, &query, &answer)?;
    assert!(names.iter().eq(places.iter().map(|&place| &schema.labels()[place])));
    let renamed = TableSchema::new(schema.columns().to_vec(), &strings(700..700 + schema.labels().len()))?;
    refused(asker.logistic_label_names(&renamed, &query, &answer), ErrorKind::InvalidArgument, "another schema");
    Ok(places)
}

/// The numbers in a delivery, as a recipient that opens it by itself finds them.
fn opened(deployment: &Deployment, model: &EncryptedLogisticModel) -> Vec<i128> {
    let subject = format!("logistic model {} run", blake3::Hash::from_bytes(model.schema().digest()));
    let limbs = deployment.owner(2).open(model.delivery("asker").unwrap(), &subject).unwrap().to_i64().unwrap();
    limbs.chunks(4).map(|limbs| limbs.iter().rev().fold(0, |high, &limb| high << 32 | i128::from(limb))).collect()
}

fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The standardised features of `asked`, and a 1.
fn standardised(schema: &TableSchema, training: &[Row], asked: &[Row]) -> Vec<Vec<f64>> {
    let features = |(cells, _): &Row| -> Vec<f64> {
        let of_cell = |(column, &cell): (&Column, &f64)| match column.kind() {
            ColumnKind::Numeric(_) => vec![cell],
            ColumnKind::Categorical(names) => {
                (0..names.len()).map(|place| cell == place as f64).chain([cell.is_nan()]).map(f64::from).collect()
            }
        };
        schema.columns().iter().zip(cells).flat_map(of_cell).collect()
    };
    let known: Vec<_> = training.iter().map(features).collect();
    let scale = |feature: usize| {
        let values: Vec<_> = known.iter().map(|row| row[feature]).filter(|x| !x.is_nan()).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        (mean, (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / known.len() as f64).sqrt())
    };
    let scales: Vec<_> = (0..known[0].len()).map(scale).collect();
    let z = |(x, &(mean, spread)): (f64, _)| if x.is_nan() || spread == 0.0 { 0.0 } else { (x - mean) / spread };
    asked.iter().map(|row| features(row).into_iter().zip(&scales).map(z).chain([1.0]).collect()).collect()
}

/// The weights of least objective, by the quasi-Newton method BFGS, which needs no Hessian as the library's does.
fn optimum(x: &[Vec<f64>], y: &[f64], c: f64) -> Vec<f64> {
    let size = x[0].len();
    let gradient = |w: &[f64]| -> Vec<f64> {
        let residuals: Vec<_> = x.iter().zip(y).map(|(x, y)| sigmoid(dot(x, w)) - y).collect();
        let penalty = |j: usize| if j + 1 < size { w[j] / c } else { 0.0 };
        (0..size).map(|j| x.iter().zip(&residuals).map(|(x, r)| x[j] * r).sum::<f64>() + penalty(j)).collect()
    };
    let moved = |a: &[f64], length: f64, b: &[f64]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a + length * b));
    let mut inverse: Vec<Vec<f64>> = (0..size).map(|i| (0..size).map(|j| f64::from(i == j)).collect()).collect();
    let mut w = vec![0.0; size];
    for _ in 0..1000 {
        let g = gradient(&w);
        if dot(&g, &g).sqrt() < 1e-10 {
            return w;
        }
        // The objective is convex, so it has fallen wherever it still falls.
        let mut step: Vec<_> = inverse.iter().map(|row| -dot(row, &g)).collect();
        while dot(&gradient(&moved(&w, 1.0, &step)), &step) > 0.0 {
            step.iter_mut().for_each(|part| *part *= 0.7);
        }
        w = moved(&w, 1.0, &step);
        let change = moved(&gradient(&w), -1.0, &g);
        let foreseen: Vec<_> = inverse.iter().map(|row| dot(row, &change)).collect();
        let curvature = dot(&step, &change);
        let factor = 1.0 + dot(&change, &foreseen) / curvature;
        for (i, row) in inverse.iter_mut().enumerate() {
            *row = moved(row, (factor * step[i] - foreseen[i]) / curvature, &step);
            *row = moved(row, -step[i] / curvature, &foreseen);
        }
    }
    panic!("the plain solver did not converge");
}

#[track_caller]
fn expect_optimum(model: &LogisticModel, training: &[Row], asked: &[Row], c: f64) {
    let found = model.probabilities(&rows(model.schema(), asked, false)).unwrap();
    expect_probabilities(model.schema(), &found, training, asked, c);
}

#[track_caller]
fn expect_probabilities(schema: &TableSchema, found: &[f64], training: &[Row], asked: &[Row], c: f64) {
    let labels = schema.labels().len();
    let x = standardised(schema, training, training);
    let fit = |label| optimum(&x, &Vec::from_iter(training.iter().map(|row| f64::from(row.1 == label))), c);
    let fits: Vec<_> = (0..labels).map(fit).collect();
    assert_eq!(found.len(), asked.len() * labels);
    for (x, found) in standardised(schema, training, asked).iter().zip(found.chunks(labels)) {
        let each: Vec<_> = fits.iter().map(|w| sigmoid(dot(x, w))).collect();
        let right: Vec<_> = each.iter().map(|p| p / each.iter().sum::<f64>()).collect();
        assert!(found.iter().zip(&right).all(|(a, b)| (a - b).abs() < 0.002), "{found:?}, not {right:?}");
    }
}

/// No row has the label "b" or the category "never".
static AWKWARD: LazyLock<TableSchema> = LazyLock::new(|| {
    let columns = vec![
        numeric("thousandths", "0", "0.01", 6),
        numeric("millions", "-1e7", "1e7", 0),
        numeric("constant", "0", "1000", 1),
        numeric("outlier", "-1e9", "1e9", 9),
        numeric("far from zero", "0", "2e9", 3),
        Column::categorical("kind", &["common", "usual", "rare", "never"]).unwrap(),
    ];
    TableSchema::new(columns, &["a", "b", "c", "d"]).unwrap()
});

fn awkward(count: usize, seed: u64) -> Vec<Row> {
    let mut rng = seeded(seed);
    let row = |place: usize| {
        let [a, b, c, d, noise] = [(); 5].map(|()| f64::from(rng.next_u32() % 1000) / 1000.0);
        let or_empty = |every: usize, value: f64| if place % every == 3 { EMPTY } else { value };
        let kind = if place == 5 { 2.0 } else { (place % 2) as f64 };
        let outlier = if place == 9 { 5e4 } else { c };
        let cells =
            vec![or_empty(7, a / 100.0), b * 8e6 - 4e6, 12.5, outlier, or_empty(9, 1.7e9 + d), or_empty(11, kind)];
        (cells, if a + d + noise / 2.0 > 1.4 { 0 } else { 2 + usize::from(b + kind / 4.0 > 0.6) })
    };
    (0..count).map(row).collect()
}

static PLANE: LazyLock<TableSchema> = LazyLock::new(|| {
    TableSchema::new(vec![numeric("x", "-50", "50", 0), numeric("y", "-50", "50", 0)], &["no", "yes"]).unwrap()
});

/// With C = 100, full Newton steps on these rows run away from the optimum.
fn runaway() -> Vec<Row> {
    let groups = [([10.0, -1.0], 0, 20), ([-7.0, 7.0], 0, 2), ([-27.0, 41.0], 0, 1), ([8.0, 5.0], 1, 40)];
    groups.into_iter().flat_map(|(cells, label, count)| vec![(cells.to_vec(), label); count]).collect()
}

fn with_iterations(count: usize) -> LogisticOptions {
    LogisticOptions { iterations: Some(count), ..LogisticOptions::default() }
}

#[test]
fn awkward_columns_reach_the_optimum_in_the_clear_and_sealed() {
    let (mut deployment, training) = (Deployment::new(2, &["store", "lead", "node"]), awkward(90, 1));
    let collection = collect(&deployment, &AWKWARD, &[&training[33..], &training[..1], &training[1..33]]);
    let collection = LogisticCollection::from_bytes(key(), &collection.to_bytes()).unwrap();
    let encrypted = train(&mut deployment, &collection, LogisticOptions::default());
    assert!(deployment.progress.contains(&("iterate", 10, 10)));

    let (mut deployment, mut asked) = (deployment.restarted(), awkward(40, 2));
    let encrypted = EncryptedLogisticModel::from_bytes(key(), &encrypted.to_bytes().unwrap()).unwrap();
    (asked[0].0[2], asked[1].0[5], asked[2].0[5], asked[4].0[1]) = (999.0, 3.0, -1.0, EMPTY);
    let model = receive(&deployment, &encrypted).unwrap();
    expect_optimum(&model, &training, &asked, 1.0);
    assert!(model.rows() == 90 && model.gradient_norm() > 0.0 && model.gradient_norm() < 0.01);
    assert_eq!(LogisticModel::from_json(&model.to_json()).unwrap(), model);
    assert!(model.to_json().contains("regression 1"));
    assert_eq!(format!("{model:?}"), "LogisticModel(redacted)");

    let asked = rows(&AWKWARD, &asked, false);
    let labels = model.predict(&asked).unwrap();
    assert!([0, 2, 3].iter().all(|label| labels.contains(label)));
    assert_eq!(ask(&mut deployment, &encrypted, &asked).unwrap(), labels);
}

#[test]
fn weak_and_strong_regularisation_reach_the_optimum() {
    let (mut deployment, training) = (Deployment::pair(), runaway());
    let collection = collect(&deployment, &PLANE, &[&training]);
    let asked: Vec<_> = (-4..8).map(|y| (vec![9.0, f64::from(y)], 0)).collect();
    for (c, iterations) in [(100.0, Some(14)), (0.0001, None)] {
        let encrypted = train(&mut deployment, &collection, LogisticOptions { c, iterations });
        let (model, rows) = (receive(&deployment, &encrypted).unwrap(), rows(&PLANE, &asked, false));
        expect_optimum(&model, &training, &asked, c);
        assert_eq!(ask(&mut deployment, &encrypted, &rows), model.predict(&rows));
    }
}

/// Checks the probabilities after training with no number of steps set. Gives the steps that it took.
#[track_caller]
fn expect_default_run(schema: &TableSchema, training: &[Row], asked: &[Row], c: f64) -> u64 {
    let mut deployment = Deployment::pair();
    let collection = collect(&deployment, schema, &[training]);
    let encrypted = train(&mut deployment, &collection, LogisticOptions { c, iterations: None });
    expect_optimum(&receive(&deployment, &encrypted).unwrap(), training, asked, c);
    deployment.progress.iter().rfind(|(step, ..)| *step == "iterate").unwrap().1
}

#[test]
fn a_rare_label_with_a_long_tail_converges() {
    let columns = vec![numeric("amount", "0", "1e6", 0), numeric("flag", "0", "1", 0)];
    let schema = TableSchema::new(columns, &["no", "yes"]).unwrap();
    // The greatest amounts have the label, but for the very greatest, which has the flag.
    let row = |rank: u32| {
        let flag = rank % 10 == 1;
        (vec![(1e6 / f64::from(rank)).round(), f64::from(flag)], usize::from(rank <= 8 && !flag))
    };
    let training: Vec<_> = (1..=600).map(row).collect();
    let asked = [1e3, 8e4, 1.2e5, 1.5e5, 9e5].map(|amount| [0.0, 1.0].map(|flag| (vec![amount, flag], 0)));
    // Whether this takes a further round depends on the random rounding.
    expect_default_run(&schema, &training, asked.as_flattened(), 10.0);
}

/// One row of the second label, far from all the others.
fn lone_outlier(others: usize) -> Vec<Row> {
    [vec![(vec![0.0, 0.0], 0); others], vec![(vec![50.0, 50.0], 1)]].concat()
}

#[test]
fn a_label_whose_only_row_is_an_outlier_converges() {
    let asked = [0.0, 25.0, 30.0, 35.0, 50.0].map(|x| (vec![x, x], 0));
    assert_eq!(expect_default_run(&PLANE, &lone_outlier(3000), &asked, 1.0), 2 * 13);
}

#[test]
fn an_optimum_too_flat_to_find_is_an_error() {
    // The optimum gives each of the others a probability of 8·10⁻¹⁰, which is below the last bit of σ.
    let mut deployment = Deployment::pair();
    let collection = collect(&deployment, &PLANE, &[&lone_outlier(1500)]);
    let encrypted = train(&mut deployment, &collection, LogisticOptions { c: 10_000.0, iterations: Some(24) });
    refused(receive(&deployment, &encrypted), ErrorKind::NotConverged, "use a smaller C");
}

#[test]
fn separable_labels_are_right_between_the_rows_under_weak_regularisation() {
    let row = |place: i32| (vec![f64::from(place % 9 + place % 2 * 30), f64::from(place % 7)], place as usize % 2);
    let training: Vec<_> = (0..200).map(row).collect();
    let asked: Vec<_> = (14..25).flat_map(|x| [-20.0, 3.0].map(|y| (vec![f64::from(x), y], 0))).collect();
    expect_default_run(&PLANE, &training, &asked, 10_000.0);
}

#[test]
fn collinear_columns_are_right_in_rows_that_break_their_relation() {
    let columns = ["x", "y", "sum"].map(|name| numeric(name, "0", "2000", 0));
    let schema = TableSchema::new(columns.into(), &["no", "yes"]).unwrap();
    let mut rng = seeded(4);
    let row = |_| {
        let [x, y, noise] = [(); 3].map(|()| f64::from(rng.next_u32() % 1000));
        (vec![x, y, x + y], usize::from(x - y / 2.0 > noise - 250.0))
    };
    let training: Vec<_> = (0..400).map(row).collect();
    let asked = [0.0, 500.0, 1000.0, 2000.0].map(|sum| (vec![500.0, 500.0, sum], 0));
    assert_eq!(expect_default_run(&schema, &training, &asked, 10_000.0), 19);
}

#[test]
fn narrow_ranges_far_from_zero_are_right_in_the_clear_sealed_and_saved() {
    // The first range is narrow, and the second only where the rows are. The third loses low bits.
    let far = vec![
        numeric("nanoseconds", "1767225600000000000", "1767225600000000200", 0),
        numeric("seconds", "-8e9", "0", 3),
        numeric("long", "9.1e15", "9.1001e15", 3),
    ];
    let far = TableSchema::new(far, &["no", "yes"]).unwrap();
    let far_rows = |table: &[Row], labelled: bool| {
        let mut rows = Rows::new(&far);
        for (cells, label) in table {
            let text = |cell: f64, start: &str| if cell.is_nan() { String::new() } else { format!("{start}{cell:03}") };
            let cells =
                [text(cells[0], "1767225600000000"), text(cells[1], "-7000000000."), text(cells[2], "9100010000000")];
            rows.push_text(&cells, labelled.then(|| &*far.labels()[*label])).unwrap();
        }
        rows
    };
    let mut rng = seeded(5);
    let mut row = |place: usize| {
        let [a, b, c, noise] = [200, 4, 200, 300].map(|end| f64::from(rng.next_u32() % end));
        let cells = vec![if place % 9 == 2 { EMPTY } else { a }, if place % 7 == 3 { EMPTY } else { b }, c];
        (cells, usize::from(a + 40.0 * b - c / 2.0 > noise))
    };
    let training: Vec<_> = (0..80).map(&mut row).collect();
    let asked: Vec<_> = (0..30).map(&mut row).collect();

    let mut deployment = Deployment::pair();
    let mut collection = LogisticCollection::new(key(), &far);
    let upload = deployment.owner(0).logistic_upload("1", &far_rows(&training, true)).unwrap();
    collection.add(&deployment.roster, &upload).unwrap();
    let encrypted = train(&mut deployment, &collection, with_iterations(6));
    let json = receive(&deployment, &encrypted).unwrap().to_json();
    assert!(json.contains("regression 2") && json.matches("origin_steps").count() == 3);

    // Standardising takes away each column's offset and unit, so the plain solver can have the small numbers.
    let model = LogisticModel::from_json(&json).unwrap();
    let sealed = far_rows(&asked, false);
    expect_probabilities(&far, &model.probabilities(&sealed).unwrap(), &training, &asked, 1.0);
    assert_eq!(ask(&mut deployment, &encrypted, &sealed), model.predict(&sealed));
    refused(LogisticModel::from_json(&json.replace("regression 2", "regression 1")), ErrorKind::Format, "kind");
}

#[test]
fn one_row_of_one_label_trains() {
    let (mut deployment, training) = (Deployment::pair(), [(vec![3.0, EMPTY], 1)]);
    let collection = collect(&deployment, &PLANE, &[&training]);
    let encrypted = train(&mut deployment, &collection, with_iterations(1));
    let found = receive(&deployment, &encrypted).unwrap().probabilities(&rows(&PLANE, &runaway(), false)).unwrap();
    assert!(found.chunks(2).all(|pair| pair[1] > 0.999_999));
}

#[test]
fn an_unconverged_model_is_an_error_that_gives_the_gradient() {
    let (mut deployment, training) = (Deployment::pair(), runaway());
    let collection = collect(&deployment, &PLANE, &[&training]);
    let encrypted = train(&mut deployment, &collection, with_iterations(2));
    refused(receive(&deployment, &encrypted), ErrorKind::NotConverged, "the gradient's norm is ");
    refused(ask(&mut deployment, &encrypted, &rows(&PLANE, &training, false)), ErrorKind::NotConverged, "iterations");

    // There are no weights in the delivery: four fields and an intercept.
    let numbers = opened(&deployment, &encrypted);
    assert!(numbers[..5] == [0; 5] && numbers[5] != 0);
}

#[test]
fn a_spread_that_is_lost_with_the_low_bits_is_an_error() {
    // Training sees these columns in steps of 262.144, one of which begins at 0.
    let columns = ["constant", "x"].map(|name| numeric(name, "-1e15", "1e15", 3));
    let (mut deployment, schema) = (Deployment::pair(), TableSchema::new(columns.into(), &["no", "yes"]).unwrap());
    for (first, gap, lost) in [(-5.0, 1.0, true), (1.0, 1.0, true), (-2e5, 4e4, false)] {
        let row = |place: u8| {
            (vec![if place == 4 { EMPTY } else { 7.5 }, first + gap * f64::from(place)], usize::from(place % 7 > 3))
        };
        let training: Vec<_> = (0..12).map(row).collect();
        let collection = collect(&deployment, &schema, &[&training]);
        let encrypted = train(&mut deployment, &collection, with_iterations(4));
        if lost {
            refused(receive(&deployment, &encrypted), ErrorKind::Range, "column \"x\" varies too little");
            let asked = rows(&schema, &training[..1], false);
            refused(ask(&mut deployment, &encrypted, &asked), ErrorKind::Range, "varies too little");
            assert_eq!(opened(&deployment, &encrypted)[..5], [0, 0, 1, 0, 0]);
        } else {
            expect_optimum(&receive(&deployment, &encrypted).unwrap(), &training, &training, 1.0);
        }
    }
}

static KINDS: LazyLock<TableSchema> = LazyLock::new(|| {
    TableSchema::new(vec![Column::categorical("kind", &["a", "b", "c"]).unwrap()], &["no", "yes"]).unwrap()
});

#[test]
fn an_unknown_category_is_right_under_weak_regularisation() {
    let (mut deployment, groups) = (Deployment::pair(), [(0.0, 300, 200), (1.0, 100, 200), (2.0, 150, 50)]);
    let group = |(kind, no, yes): (f64, usize, usize)| [vec![(vec![kind], 0); no], vec![(vec![kind], 1); yes]].concat();
    let collection = collect(&deployment, &KINDS, &[&groups.map(group).concat()]);
    let encrypted = train(&mut deployment, &collection, LogisticOptions { c: 10_000.0, iterations: Some(6) });

    // Each category gets its own log-odds. The least weights that do so leave the others their mean, by variance.
    let variances = groups.map(|(_, no, yes)| ((no + yes) * (1000 - no - yes)) as f64);
    let odds = groups.map(|(_, no, yes)| (yes as f64 / no as f64).ln());
    let right = sigmoid(dot(&variances, &odds) / variances.iter().sum::<f64>());
    let asked = rows(&KINDS, &[(vec![-1.0], 0)], false);
    let found = receive(&deployment, &encrypted).unwrap().probabilities(&asked).unwrap()[1];
    assert!((found - right).abs() < 0.004, "{found}, not {right}");
}

#[test]
fn coefficients_have_no_exact_factors() {
    let columns = vec![numeric("x", "0", "9", 0), Column::categorical("kind", &["a", "b", "c"]).unwrap()];
    let (mut deployment, schema) = (Deployment::pair(), TableSchema::new(columns, &["no", "yes"]).unwrap());
    let row = |place: u8| (vec![f64::from(place % 10), f64::from(place % 7 / 3)], usize::from(place % 5 > 2));
    let collection = collect(&deployment, &schema, &[&Vec::from_iter((0..61).map(row))]);
    let encrypted = train(&mut deployment, &collection, with_iterations(4));
    let numbers = opened(&deployment, &encrypted);

    // Exact slopes would all be multiples of the number of rows, or of a power of two.
    let (slopes, empty, intercept) = ([0, 2, 3, 4].map(|field| numbers[field]), numbers[1], numbers[6]);
    assert!(slopes.iter().any(|slope| slope % 61 != 0) && slopes[1..].iter().any(|slope| slope % 1024 != 0));
    assert!([empty, intercept].iter().all(|&number| number != 0 && number % (1 << 41) == 0));
}

#[test]
fn a_label_that_no_row_has_never_wins() {
    let columns = ["x", "y"].map(|name| numeric(name, "-1e9", "1e9", 0));
    let schema = TableSchema::new(columns.into(), &["absent", "b", "c", "d"]).unwrap();
    // Far out along (3, 2), all three classifiers say no.
    let points = [(0, -3, 1), (-9, -2, 1), (-9, 9, 1), (-7, 4, 1), (4, -4, 2), (-6, -6, 2), (-8, 5, 3)];
    let training = points.map(|(x, y, label)| (vec![f64::from(x), f64::from(y)], label));
    let mut deployment = Deployment::pair();
    let collection = collect(&deployment, &schema, &[&training]);
    let encrypted = train(&mut deployment, &collection, with_iterations(5));
    let (model, asked) = (receive(&deployment, &encrypted).unwrap(), rows(&schema, &[(vec![9e8, 6e8], 0)], false));
    let labels = model.predict(&asked).unwrap();
    assert!(labels != [0] && model.probabilities(&asked).unwrap()[0] == 0.0);
    assert_eq!(ask(&mut deployment, &encrypted, &asked).unwrap(), labels);
}

#[test]
fn each_run_makes_its_own_product_keys() {
    let mut deployment = Deployment::pair();
    let (collection, options) = (collect(&deployment, &PLANE, &[&runaway()[..2]]), with_iterations(1));
    let [first, second] = [(); 2].map(|()| {
        let mut total = 0;
        let mut count = |_: &str, _: &str, bytes: &mut Vec<u8>| {
            total += bytes.len();
            Fate::Deliver
        };
        deployment
            .run_meddling(|store| store.train_logistic(&collection, "run", NOBODY, &options), &mut count)
            .unwrap();
        total
    });
    // Only the first sets up the link and its transfers, which takes less than one public key.
    assert!(first < second + 221_216, "{first} bytes, then {second}");
}

#[test]
fn different_secrets_give_the_same_message_sizes() {
    let sizes = |training: &[Row]| {
        let (mut deployment, mut sizes) = (Deployment::pair(), Vec::new());
        let collection = collect(&deployment, &PLANE, &[&training[..30], &training[30..]]);
        let mut record = |from: &str, _: &str, bytes: &mut Vec<u8>| {
            sizes.push((from.to_owned(), bytes.len()));
            Fate::Deliver
        };
        let options = LogisticOptions { c: 100.0, iterations: Some(8) };
        let start = |store: &Store| store.train_logistic(&collection, "run", &["asker"], &options);
        let model = deployment.run_meddling(start, &mut record).unwrap();
        let query = deployment.owner(2).logistic_query(&rows(&PLANE, training, false)).unwrap();
        let answer = deployment.run_meddling(|store| store.classify_logistic(&model, &query), &mut record).unwrap();
        let ends = [collection.to_bytes().len(), model.to_bytes().unwrap().len(), query.len(), answer.len()];
        (sizes, ends, receive(&deployment, &model).is_ok())
    };
    // One run halves steps and does not converge; the other has nothing to learn.
    let (hard, blank) = (sizes(&runaway()), sizes(&vec![(vec![EMPTY, 0.0], 0); 63]));
    assert!(hard.0.len() > 1000 && hard.0 == blank.0 && hard.1 == blank.1);
    assert_eq!((hard.2, blank.2), (false, true));
}

#[test]
fn only_named_recipients_get_this_run() {
    let mut deployment = Deployment::pair();
    let collection = collect(&deployment, &PLANE, &[&runaway()[..5]]);
    let options = with_iterations(1);
    let model =
        deployment.run(|store| store.train_logistic(&collection, "run", &["asker", "first"], &options)).unwrap();
    let (delivery, open) = (model.delivery("first").unwrap(), |owner| deployment.owner(owner));
    assert_eq!(open(0).logistic_model(&PLANE, "run", delivery).unwrap(), receive(&deployment, &model).unwrap());
    refused(model.delivery("second"), ErrorKind::Refused, "not named");
    refused(open(1).logistic_model(&PLANE, "run", delivery), ErrorKind::KeyMismatch, "");
    refused(open(0).logistic_model(&PLANE, "other run", delivery), ErrorKind::Refused, "another request");
    refused(open(0).logistic_model(&AWKWARD, "run", delivery), ErrorKind::Refused, "another request");
    refused(deployment.store.train_logistic(&collection, "run", &["lead"], &options), ErrorKind::Refused, "lead");
    refused(ask(&mut deployment, &model, &rows(&AWKWARD, &awkward(1, 1), false)), ErrorKind::InvalidArgument, "schema");
}

#[test]
fn bad_settings_schemas_and_uploads_are_refused() {
    let (deployment, training) = (Deployment::pair(), runaway());
    let (owner, mut collection) = (deployment.owner(0), LogisticCollection::new(key(), &PLANE));
    let start = |collection: &_, c, iterations| {
        deployment.store.train_logistic(collection, "run", NOBODY, &LogisticOptions { c, iterations })
    };
    refused(start(&collection, 1.0, None), ErrorKind::InvalidArgument, "no uploads");
    let upload = owner.logistic_upload("1", &rows(&PLANE, &training, true)).unwrap();
    collection.add(&deployment.roster, &upload).unwrap();
    refused(collection.add(&deployment.roster, &upload), ErrorKind::Refused, "used before");
    let foreign = owner.logistic_upload("2", &rows(&AWKWARD, &awkward(1, 1), true)).unwrap();
    refused(collection.add(&deployment.roster, &foreign), ErrorKind::InvalidArgument, "another schema");
    for c in [0.0, -1.0, 1e5, f64::NAN] {
        refused(start(&collection, c, None), ErrorKind::InvalidArgument, "C is from");
    }
    for count in [0, MAX_LOGISTIC_ITERATIONS + 1] {
        refused(start(&collection, 1.0, Some(count)), ErrorKind::InvalidArgument, "iterations");
    }
    refused(owner.logistic_upload("3", &rows(&PLANE, &training, false)), ErrorKind::InvalidArgument, "labels");
    refused(owner.logistic_upload("3", &Rows::new(&PLANE)), ErrorKind::Range, "not 0");
    refused(owner.logistic_query(&Rows::new(&PLANE)), ErrorKind::InvalidArgument, "not 0");
    let mut outlier = Rows::new(&PLANE);
    outlier.push_f64(&vec![1e30; PLANE.columns().len()], None).unwrap();
    refused(owner.logistic_query(&outlier), ErrorKind::Range, "outside the range");

    let schema = |categories: usize, labels: usize| {
        let names = |count: usize| Vec::from_iter((0..count).map(|place| place.to_string()));
        TableSchema::new(vec![Column::categorical("id", &names(categories)).unwrap()], &names(labels)).unwrap()
    };
    schema(MAX_LOGISTIC_FEATURES - 1, 4).check_for_logistic().unwrap();
    refused(schema(MAX_LOGISTIC_FEATURES, 2).check_for_logistic(), ErrorKind::Range, "\"id\"");
    refused(schema(MAX_LOGISTIC_FEATURES - 1, 5).check_for_logistic(), ErrorKind::Range, "at most 4 labels");
    refused(schema(3, 1).check_for_logistic(), ErrorKind::InvalidArgument, "two labels");
}

#[test]
fn the_documented_json_predicts_and_damaged_json_is_refused() {
    let manual = include_str!("../../docs/logistic.md");
    let json = manual.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    let model = LogisticModel::from_json(json).unwrap();
    let asked = rows(model.schema(), &[(vec![39.0, 1.0], 0), (vec![EMPTY, EMPTY], 0), (vec![36.0, -1.0], 0)], false);
    for (pair, score) in model.probabilities(&asked).unwrap().chunks(2).zip([3.25, -0.25, -2.0]) {
        assert!((pair[1] - sigmoid(score)).abs() < 1e-12 && (pair[0] - sigmoid(-score)).abs() < 1e-12);
    }
    assert_eq!(model.predict(&asked).unwrap(), [1, 0, 0]);
    refused(model.predict(&Rows::new(&PLANE)), ErrorKind::InvalidArgument, "another schema");
    for (from, to, cause) in [
        ("regression 1", "regression 2", "kind"),
        ("\"label\": \"ill\"", "\"label\": \"healthy\"", "a classifier for each"),
        ("[-0.5, 0.75]", "[-0.5]", "\"cough\""),
        ("\"slope\": 1.5", "\"slope\": null", "\"temperature\""),
        ("\"slope\": 1.5", "\"slope\": 1e999", "out of range"),
        ("\"rows\"", "\"lines\"", "unknown field"),
    ] {
        refused(LogisticModel::from_json(&json.replace(from, to)), ErrorKind::Format, cause);
    }
}
