//! Lookups whose written default holds unless the deployment says otherwise.

use std::rc::Rc;

use super::attributes::DJANGO_SETTINGS;
use super::{Evaluator, Found, Reason, Value, builtins};
use crate::python::Node;

impl<'p> Evaluator<'p> {
    /// `os.environ.get`, `os.getenv`, django-environ, environs, decouple and `getattr(settings, ...)`.
    pub(super) fn environment_lookup(&mut self, callee: &Value<'p>, call: Node<'p>) -> Option<Found<'p>> {
        let is_env = |object: &Value| matches!(object.made_by(), Some(("environ.Env" | "environs.Env", _)));
        let (default_position, method) = match callee {
            Value::Symbol(name) => match &**name {
                "os.getenv" | "os.environ.get" | "os.environ.setdefault" | "decouple.config" => (1, None),
                "builtins.getattr" => return self.setting_or_default(call),
                _ => return None,
            },
            // django-environ's plain call takes the cast before the default.
            Value::Object(..) if is_env(callee) => {
                (if callee.made_by()?.0 == "environ.Env" { 2 } else { 1 }, None)
            }
            Value::Member(object, method @ ("int" | "float" | "str" | "bool")) if is_env(object) => {
                (1, Some(*method))
            }
            _ => return None,
        };
        let arguments = self.arguments(call);
        let variable = arguments.positional.first().and_then(|&name| self.value(name).text().map(Rc::from));
        let default = arguments.get(default_position, "default");
        let (Some(variable), Some(default)) = (variable, default) else {
            return Some(Value::Unknown(Reason::Environment).at(call));
        };
        let default = self.find(default);
        let found = self.defaulted(variable, default, call);
        let cast = arguments.keywords.get("cast").map(|cast| cast.text()).or(method);
        Some(match cast {
            None => found,
            Some("bool") if matches!(found.value, Value::Bool(_)) => found,
            Some(cast) => builtins::convert(cast, &found.value)
                .map_or_else(|| Value::DYNAMIC.at(call), |it| it.at(found.at)),
        })
    }

    fn setting_or_default(&mut self, call: Node<'p>) -> Option<Found<'p>> {
        let [settings, name, ref default @ ..] = self.arguments(call).positional[..] else { return None };
        let default = default.first().copied();
        self.value(settings).symbol().filter(|symbol| *symbol == DJANGO_SETTINGS)?;
        let name: Rc<str> = self.value(name).text()?.into();
        self.django_setting(&name, call).or_else(|| {
            let default = self.find(default?);
            Some(self.defaulted(name, default, call))
        })
    }

    /// A field of a pydantic settings object, which the environment may override.
    pub(super) fn settings_field(
        &mut self,
        class: &Value<'p>,
        call: Node<'p>,
        name: &str,
        by: Node<'p>,
    ) -> Option<Found<'p>> {
        let Value::Definition(class) = class else { return None };
        if call.arguments().next().is_some()
            || !self.inherits(*class, &|base| base.ends_with(".BaseSettings"))
        {
            return None;
        }
        let default = self.class_attribute(*class, name, by).filter(|it| it.value.type_name().is_some())?;
        Some(self.defaulted(name.into(), default, by))
    }

    fn defaulted(&mut self, variable: Rc<str>, default: Found<'p>, by: Node<'p>) -> Found<'p> {
        self.contingencies += 1;
        // A default of `None` or "" only marks that the variable must be set.
        let is_placeholder = matches!(default.value, Value::None) || default.value.text() == Some("");
        if is_placeholder || self.is_overridden(&variable) {
            return Value::Unknown(if is_placeholder { Reason::Environment } else { Reason::Overridden })
                .at(by);
        }
        self.defaults_used.push(variable);
        default
    }
}
