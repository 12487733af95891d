//! Federated naive Bayes, and the tables and schemas that all table learners read.

use crate::support::Folder;

const RUN: &str = "federated --bits 2048 --train a.csv b.csv c.csv --test test.csv";
const SCHEMA: &str = r#"{"labels": ["cold", "flu"], "columns": [
    {"name": "Heat", "min": 30, "max": 45, "decimals": 1}, {"name": "cough", "categories": ["dry", "wet"]}]}"#;

/// Cold has heats 36 and 38 and two wet coughs; flu has 39 and 41, and one cough of each kind.
fn clinics() -> Folder {
    let folder = Folder::new();
    folder.write("a.csv", "heat,cough,label\n36,wet,cold\n38.0,wet,cold\n");
    folder.write("b.csv", "label;cough;heat\nflu;dry;39,0\n");
    folder.write("c.csv", "heat,cough,label\n41,wet,flu\n");
    folder.write("test.csv", "id,heat,cough\n1,38.5,dry\n2,NA,wet\n3,37,barking\n");
    folder.write("schema.json", SCHEMA);
    folder
}

#[test]
fn a_stated_a_derived_and_a_saved_schema_give_the_same_answers() {
    let folder = clinics();
    // 1/4 against 2/4; 3/4 against 2/4; 1 against e^−4.5.
    let expected = ["flu\t0.666667", "cold\t0.600000", "cold\t0.989013"];
    let derived = folder.run(&format!("{RUN} --probability --save-schema saved.json --model model.json"));
    assert_eq!(derived.lines, expected);
    assert!(
        derived.notes.contains("Derived a public schema") && derived.notes.contains("[\"id\"] are not in the schema")
    );
    for schema in ["schema.json", "saved.json"] {
        let stated = folder.run(&format!("{RUN} --probability --schema {schema}"));
        assert!(stated.lines == expected && !stated.notes.contains("Derived"));
    }
    let model = veilfit::BayesModel::from_json(str::from_utf8(&folder.read("model.json")).unwrap()).unwrap();
    assert_eq!(model.schema().columns()[0].bounds(), (0, 100));
}

#[test]
fn a_cell_outside_the_schema_is_named_by_file_line_and_column() {
    for (rows, cause) in [
        ("46,wet,flu", "c.csv, line 3, column \"heat\": the number is outside the range 30.0 to 45.0"),
        ("41.25,wet,flu", "c.csv, line 3, column \"heat\": the number has more than 1 decimals"),
        ("41,moist,flu", "c.csv, line 3, column \"cough\": the category \"moist\" is not"),
        ("41,wet,pox", "c.csv, line 3, column \"label\": \"pox\": the label is not"),
        ("hot,wet,flu", "c.csv, line 3, column \"heat\": it is not a number"),
    ] {
        let folder = clinics();
        folder.write("c.csv", format!("heat,cough,label\n\n{rows}\n"));
        folder.refused(&format!("{RUN} --schema schema.json --model model.json"), cause);
    }
}

#[test]
fn a_word_among_numbers_is_refused_unless_the_column_is_called_categorical() {
    let folder = clinics();
    folder.write("c.csv", "heat,cough,label\n4l,wet,flu\n");
    folder.refused(RUN, "c.csv, line 2, column \"heat\": it is not a number, unlike most of its column");
    folder.write("test.csv", "heat,cough\n4l,\n36,\n");
    assert_eq!(folder.run(&format!("{RUN} --categorical Heat")).lines, ["flu", "cold"]);
    folder.refused(&format!("{RUN} --categorical warmth"), "no column \"warmth\"");
}

#[test]
fn files_that_disagree_are_pointed_out() {
    let folder = clinics();
    folder.write("c.csv", "heat,cough,label,remarks\n41,Wet,flu,\n");
    folder.refused(RUN, "a.csv: there is no column \"remarks\", as there is in c.csv");
    folder.write("c.csv", "heat,cough,label,remarks\n41,Wet,flu,\n");
    let notes = folder.run(&format!("{RUN} --ignore remarks")).notes;
    assert!(notes.contains("count as one: \"Wet\" as \"wet\""), "{notes}");
}

#[test]
fn too_few_organisations_and_bad_schemas_are_refused() {
    let folder = clinics();
    folder.refused("federated --train a.csv b.csv --test test.csv", "3 to 1000 files");
    for (from, to, cause) in [
        ("\"max\"", "\"most\"", "schema.json: not a valid schema"),
        ("Heat", "pulse", "pulse"),
        ("Heat", "Label", "has the name of the labels"),
    ] {
        folder.write("schema.json", SCHEMA.replace(from, to));
        folder.refused(&format!("{RUN} --schema schema.json"), cause);
    }
}
