//! logistic, against scikit-learn's answers.

use veilfit::LogisticModel;

use crate::support::Folder;

const RUN: &str = "logistic --keys keys --train 1.csv 2.csv --test test.csv";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("1.csv", "dose,count,site,label\n0.001,1200000,x,a\n0.004,900,y,b\n,35000,x,b\n");
    folder.write(
        "2.csv",
        "label,dose,count,site\nc,0.009,70,\na,0.002,4e6,y\nc,0.007,,x\nc,0.008,15,y\na,0.003,250000,\n",
    );
    folder.write("test.csv", "dose,count,site\n0.005,1000,x\n,3000000,\n0.009,,z\n");
    folder
}

#[test]
fn probabilities_match_scikit_learn() {
    // From version 1.10: OneVsRestClassifier(LogisticRegression(alpha=1/20)) on standardised features.
    let (folder, right) = (folder(), [("b", 0.7847), ("a", 0.6982), ("c", 0.9936)]);
    let printed = folder.run(&format!("{RUN} -C 20 --model model.json"));
    assert!(printed.lines.len() == 3 && printed.notes.contains("Converged on 8 rows"));
    for (line, (label, probability)) in printed.lines.iter().zip(right) {
        let (found, likelihood) = line.split_once('\t').unwrap();
        assert!(found == label && (likelihood.parse::<f64>().unwrap() - probability).abs() < 0.002, "{line}");
    }
    let model = LogisticModel::from_json(str::from_utf8(&folder.read("model.json")).unwrap()).unwrap();
    assert_eq!((model.rows(), folder.mode("model.json")), (8, 0o600));
}

#[test]
fn bad_settings_and_unconverged_runs_leave_nothing() {
    let folder = folder();
    folder.refused(&format!("{RUN} --iterations 1 --model model.json"), "did not converge");
    folder.refused(&format!("{RUN} --iterations 0"), "1 to 100 iterations");
    folder.refused(&format!("{RUN} -C 0"), "C is from 0.0001 to 10000");
    folder.refused(&format!("{RUN} --model 1.csv"), "never overwritten");
    folder.write("alike.csv", "dose,count,site,label\n1,2,x,a\n");
    folder.refused("logistic --keys keys --train alike.csv --test test.csv", "two labels");
}
