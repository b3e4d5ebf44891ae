//! JUnit XML: a failed test for each finding.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use rustc_hash::FxHashMap;

use super::text::{printable, relative};
use super::{Report, wording};
use crate::model::Finding;

type Xml = Writer<Vec<u8>>;

pub fn render(report: &Report) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    document(&mut xml, report).expect("a Vec takes any bytes");
    String::from_utf8_lossy(xml.get_ref()).into_owned() + "\n"
}

fn document(xml: &mut Xml, report: &Report) -> io::Result<()> {
    let failures = report.findings.len();
    let (tests, failures) = (failures.max(1).to_string(), failures.to_string());
    let totals = [("name", "cronlint"), ("tests", &tests), ("failures", &failures), ("errors", "0")];
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        xml.create_element("testsuite")
            .with_attributes(totals)
            .write_inner_content(|xml| cases(xml, report))
            .map(drop)
    })?;
    Ok(())
}

fn cases(xml: &mut Xml, report: &Report) -> io::Result<()> {
    // Some readers take a report without tests for a broken run.
    if report.findings.is_empty() {
        xml.create_element("testcase")
            .with_attributes([("name", "no problems"), ("classname", "cronlint")])
            .write_empty()?;
    }
    // GitLab keeps only the first case of each name.
    let mut seen = FxHashMap::<String, usize>::default();
    for finding in report.findings {
        let location = wording::location(finding, report.repository);
        let name = format!("{} at {location}", finding.rule);
        let copies = seen.entry(name.clone()).or_default();
        *copies += 1;
        let name = if *copies == 1 { name } else { format!("{name} ({copies})") };

        let file =
            finding.place.as_ref().map(|place| printable(&relative(&place.source.path, report.repository)));
        xml.create_element("testcase")
            .with_attributes([("name", name.as_str()), ("classname", "cronlint")])
            .with_attributes(file.as_deref().map(|file| ("file", file)))
            .write_inner_content(|xml| failure(xml, finding, &location))?;
    }
    Ok(())
}

fn failure(xml: &mut Xml, finding: &Finding, location: &str) -> io::Result<()> {
    xml.create_element("failure")
        .with_attributes([
            ("type", wording::severity(finding.severity)),
            ("message", &wording::headline(finding)),
        ])
        .write_text_content(BytesText::new(&format!("{location}: {}", wording::paragraph(finding))))
        .map(drop)
}
