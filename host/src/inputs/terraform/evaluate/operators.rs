//! Arithmetic, comparisons, logic and the conditional.

use hcl_edit::expr::{BinaryOperator, UnaryOperator};

use super::types::Type;
use super::value::{Data, Marks, Value};
use super::{Failure, Result, Site};
use crate::inputs::terraform::source::Expr;

impl Site<'_> {
    pub(super) fn unary(self, operator: UnaryOperator, operand: &Expr) -> Result<Value> {
        let operand = self.evaluate(operand)?;
        let result = match operator {
            UnaryOperator::Not => typed(Type::Bool, operand.truth().map(|truth| (!truth).into())),
            UnaryOperator::Neg => typed(Type::Number, operand.number().map(|number| (-number).into())),
        };
        Ok(result?.marked(operand.marks))
    }

    pub(super) fn binary(self, operator: BinaryOperator, [left, right]: &[Expr; 2]) -> Result<Value> {
        use BinaryOperator::{And, Eq, Greater, GreaterEq, Less, LessEq, NotEq, Or};
        if matches!(operator, And | Or) {
            return self.logic(operator == Or, left, right);
        }
        let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
        let compare = |test: fn(&f64, &f64) -> bool| Ok(test(&left.number()?, &right.number()?).into());
        let result = match operator {
            Eq | NotEq => {
                self.spend(left.summary().weight.min(right.summary().weight))?;
                let are_equal = left.equals(&right).ok_or(Failure::Unsure);
                typed(Type::Bool, are_equal.map(|are_equal| (are_equal == (operator == Eq)).into()))
            }
            Less => typed(Type::Bool, compare(f64::lt)),
            LessEq => typed(Type::Bool, compare(f64::le)),
            Greater => typed(Type::Bool, compare(f64::gt)),
            GreaterEq => typed(Type::Bool, compare(f64::ge)),
            _ => typed(Type::Number, arithmetic(operator, &left, &right)),
        };
        Ok(result?.marked(left.summary().marks).marked(right.summary().marks))
    }

    /// `||` if `decisive` is true, and `&&` if it is false.
    fn logic(self, decisive: bool, left: &Expr, right: &Expr) -> Result<Value> {
        let (mut marks, mut decided_by, mut is_unknown, mut is_invalid) = (Marks::default(), None, false, false);
        for operand in [left, right] {
            // What null does here depends on Terraform's version.
            let truth =
                |value: Value| if value.is_null() { Err(Failure::Unsure) } else { Ok((value.truth()?, value.marks)) };
            match self.evaluate(operand).and_then(truth) {
                Ok((truth, own)) => {
                    marks = marks.and(own);
                    if truth == decisive && decided_by.is_none_or(|first: Marks| first.is_default) {
                        decided_by = Some(own);
                    }
                }
                Err(Failure::Unsure) => is_unknown = true,
                Err(Failure::Invalid) => is_invalid = true,
                Err(limit) => return Err(limit),
            }
        }
        match decided_by {
            // The other operand may fail, and whether that counts depends on Terraform's version.
            Some(_) if (is_invalid || is_unknown) && self.is_tried => Err(Failure::Unsure),
            Some(own) => Ok(Value::from(decisive).marked(Marks { is_default: own.is_default, ..marks })),
            None if is_unknown => Ok(Value::present(Type::Bool)),
            None if is_invalid => Err(Failure::Invalid),
            None => Ok(Value::from(!decisive).marked(marks)),
        }
    }

    pub(super) fn conditional(self, [condition, then, otherwise]: &[Expr; 3]) -> Result<Value> {
        let condition = self.evaluate(condition)?;
        let (chosen, other) = match condition.truth() {
            Ok(true) => (then, otherwise),
            Ok(false) => (otherwise, then),
            Err(Failure::Unsure) => return Ok(either(self.branch(then)?, self.branch(otherwise)?)),
            Err(failure) => return Err(failure),
        };
        // The branch that is not taken has a say in the type.
        let (chosen, other) = (self.evaluate(chosen)?, self.branch(other)?);
        if matches!(other.data, Data::Null(Type::Any) | Data::Unknown { kind: Type::Any, .. }) {
            return Ok(chosen.marked(condition.marks));
        }
        self.spend(chosen.summary().weight + other.summary().weight)?;
        let kind = match Type::of(&chosen) {
            Type::Any if chosen.is_null() => Some(Type::of(&other)),
            Type::Any => Some(Type::Any),
            _ => Type::unify_values([&chosen, &other]),
        };
        let kind = kind.filter(|kind| !self.is_tried || other.convert(kind).is_ok());
        let result = match kind.and_then(|kind| chosen.convert(&kind).ok()) {
            Some(converted) => converted,
            // The types of unknown parts are not known either, so they may well agree.
            None if !self.is_tried && (chosen.summary().has_unknown || other.summary().has_unknown) => chosen,
            None => return Err(Failure::Unsure),
        };
        Ok(result.marked(condition.marks))
    }

    /// A mistake counts only in the branch that is taken.
    fn branch(self, branch: &Expr) -> Result<Value> {
        match self.evaluate(branch) {
            Err(Failure::Invalid) if matches!(branch, Expr::Template(_)) => Ok(Value::present(Type::String)),
            // It may still have a type that the other branch does not convert to.
            Err(Failure::Invalid | Failure::Unsure) if self.is_tried && !branch.is_plain_reference() => {
                Err(Failure::Unsure)
            }
            result => self.or_unknown(result),
        }
    }
}

/// What holds whichever of the two it is.
fn either(a: Value, b: Value) -> Value {
    if a.is_null() && b.is_null() {
        return a;
    }
    let kind = if a.form().is_none() && b.form().is_none() { Type::unify_values([&a, &b]) } else { None };
    let kind = kind.filter(Type::is_primitive).unwrap_or(Type::Any);
    Data::Unknown { kind, is_present: a.is_present() && b.is_present() }.into()
}

/// An operator's result is never null, even where it is unknown.
fn typed(kind: Type, result: Result<Value>) -> Result<Value> {
    match result {
        Err(Failure::Unsure) => Ok(Value::present(kind)),
        result => result,
    }
}

/// Whether sums and products of such numbers are as exact in 64 bits as in Terraform's 512.
fn is_short(number: f64) -> bool {
    let is_small_fraction = (number * 1024.0).fract() == 0.0 && number.abs() < 65536.0;
    is_small_fraction || number.fract() == 0.0 && number.abs() < 1e12
}

pub(super) fn arithmetic(operator: BinaryOperator, left: &Value, right: &Value) -> Result<Value> {
    let (a, b) = (left.number()?, right.number()?);
    let result = match operator {
        BinaryOperator::Plus => a + b,
        BinaryOperator::Minus => a - b,
        BinaryOperator::Mul => a * b,
        BinaryOperator::Div if b != 0.0 => a / b,
        BinaryOperator::Mod if b != 0.0 && is_short(a) && is_short(b) => a % b + 0.0,
        _ => return Err(Failure::Unsure),
    };
    let is_exact =
        is_short(a) && is_short(b) && is_short(result) && (operator != BinaryOperator::Div || result * b == a);
    Ok(if is_exact { result.into() } else { Data::Rough(result).into() })
}
