//! Rules about Airflow's DAGs.

pub mod ignored_start_time;
pub mod implicit_catchup;
pub mod misplaced_dag_argument;
pub mod moving_start_date;
pub mod seconds_field;
