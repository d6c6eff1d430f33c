//! What poolguard makes of Terraform source, seen through a Rego rule that repeats its input.

use serde_json::Value;

use super::Dir;

impl Dir {
    /// The plan-shaped document that policies are given for the root module in this directory.
    #[track_caller]
    pub fn document_of_source(&self) -> Value {
        self.write(".echo/echo.rego", "package main\nwarn contains json.marshal(input) if input.resource_changes\n");
        let report = self.report("--no-builtin --policy .echo/echo.rego .");
        let mut findings = report["findings"].as_array().unwrap().iter();
        let echo = findings.find(|finding| finding["rule"] == "main.warn" && finding["input"] == ".");
        serde_json::from_str(echo.unwrap_or_else(|| panic!("{report}"))["message"].as_str().unwrap()).unwrap()
    }

    /// The value of each expression in this directory's root module, unless a part of it is unknown.
    #[track_caller]
    pub fn values_of(&self, expressions: &[impl AsRef<str>]) -> Vec<Option<Value>> {
        let line = |(at, text): (usize, &_)| format!("  v{at} = {}\n", AsRef::<str>::as_ref(text));
        let lines: String = expressions.iter().enumerate().map(line).collect();
        self.write("probe.tf", format!("resource \"probe\" \"it\" {{\n{lines}}}\n"));
        let document = self.document_of_source();
        std::fs::remove_file(self.path("probe.tf")).unwrap();
        let mut resources = document["resource_changes"].as_array().unwrap().iter();
        let change = &resources.find(|resource| resource["type"] == "probe").unwrap()["change"];
        let value = |name: String| {
            let is_known = !change["after_unknown"][&name].to_string().contains("true");
            is_known.then(|| change["after"][&name].clone())
        };
        (0..expressions.len()).map(|at| value(format!("v{at}"))).collect()
    }
}
