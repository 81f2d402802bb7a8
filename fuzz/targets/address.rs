//! The page's addresses: whatever one leads to, its own link leads there too.
#![no_main]

// The page keeps this private, and it needs no browser.
#[allow(unused)]
#[path = "../../client-web/page/src/model/mod.rs"]
mod model;

use model::{Route, Study, Topic};

libfuzzer_sys::fuzz_target!(|address: &str| {
    let route = Route::parse(address);
    assert_eq!(Route::parse(&route.path()), route);
    match route {
        Route::Learn(name) => check_topic(&name),
        Route::Study(_, query) => check_study(&query),
        _ => {}
    }
});

fn check_topic(name: &str) {
    let Some(topic) = Topic::parse(name) else {
        return;
    };
    assert!(matches!(topic.route(), Route::Learn(name) if Topic::parse(&name) == Some(topic)));
}

fn check_study(query: &str) {
    let Some(study) = Study::from_query(query) else {
        return;
    };
    assert!(study.position().ply() <= study.game().ply());
    assert_eq!(Study::from_query(&study.query()), Some(study));
}
