use poolguard_sdk::{Finding, Resource, Severity};

use super::{Context, Rule};
use crate::providers;

// A node class is no pool, and is often checked with none beside it.
pub const RULE: Rule = Rule::for_resources("floating-image", Severity::Warning, providers::IMAGE_TYPES, check)
    .summary("A node class follows the latest image, so each release replaces every node.")
    .docs(
        r#"Karpenter drifts every node when a new image matches, with no edit and no review. This covers an alias
that ends in `@latest`, a wildcard name or tags with no release in them, the recommended or latest image in
AWS's own SSM parameters, and a `v1beta1` class with no `amiSelectorTerms`. Windows and AKS cannot pin an
image, and are not reported.

```yaml
amiSelectorTerms:
  - alias: al2023@v20250915
```"#,
    );

fn check(resource: &Resource, _: &Context) -> Option<Finding> {
    let hazard = providers::floating_image(resource)?;
    let finding = resource.finding(format!("{}, so each release replaces every node", hazard.detail));
    Some(finding.at(&hazard.path).remedy(&hazard.remedy))
}
