# `language: python` builds with maturin, which obeys Cargo.lock. `language: rust` would not.
# A user's `args` replace ours, so `--force-exclude` is in `entry`.
- id: cronlint-project
  name: cronlint
  description: Check every schedule in the project, so that a renamed task or a changed constant is caught too.
  entry: cronlint check --force-exclude
  language: python
  pass_filenames: false
  # A commit that only deletes a task's file, or moves a version pin, passes no Python file to a hook.
  always_run: true

- id: cronlint
  name: cronlint
  description: Check the schedules in the changed Python files.
  entry: cronlint check --force-exclude
  language: python
  types: [python]
  require_serial: true
