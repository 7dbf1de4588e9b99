//! What `--main` leaves of a web page.

use super::pages::page;
use crate::support::{blocks, described, limitations, read, texts, zip};

const FIRST: &str = "The north side of the moat was sounded in spring, and is a fathom shallower than the survey of last year gave it, or than the plans allow.";
const SECOND: &str = "Silt from the mill race has settled by the gate, where the current slows, and must be dredged before the frosts come and the ground is hard.";
const OTHER: &str = "Visitors to the castle may also enjoy the falconry, which is held on the lawn on most afternoons.";
const MENU: &str = "<nav><a href=/>Home</a> <a href=/visit>Visit</a></nav>";

fn story() -> String {
    format!("<p>{FIRST}</p><p>{SECOND}</p>")
}

#[track_caller]
fn assert_main(markup: &str, expected: &[&str]) {
    assert_eq!(texts(&read(&page(markup), &["--main"])), expected, "{markup}");
}

#[track_caller]
fn assert_whole(document: &[u8]) {
    let reading = read(document, &["--main"]);
    assert!(!texts(&reading).is_empty());
    assert_eq!(blocks(&reading), blocks(&read(document, &[])));
    assert!(!limitations(&reading).contains(&"main_content_only"), "{reading}");
}

#[test]
fn what_the_markup_calls_something_else_is_left_out() {
    for other in [
        format!("<aside><p>{OTHER}</p></aside>"),
        format!("<footer><p>{OTHER}</p></footer>"),
        format!("<div role=dialog><p>{OTHER}</p></div>"),
        format!("<div class=site-sidebar><p>{OTHER}</p></div>"),
        format!("<div class=relatedPosts><p>{OTHER}</p></div>"),
        format!("<div id=comments><p>{OTHER}</p></div>"),
        format!("<div class=cookie-bar><p>{}</p></div>", OTHER.repeat(9)),
        "<h2>See next</h2><ul><li><a href=/a>The keep</a><li><a href=/b>The well</a></ul>".into(),
        "<div><button>Print</button></div>".into(),
        format!("<p>{SECOND}</p>"),
    ] {
        assert_main(&format!("{MENU}<h1>Moat</h1>{}{other}", story()), &["Moat", FIRST, SECOND]);
    }
}

#[test]
fn the_column_of_text_is_found_without_names_and_keeps_its_title_and_opening() {
    let head = format!("<div><h1>Moat</h1><div>3 min</div><p>{OTHER}</p></div>");
    let markup = format!("{MENU}<div>Open daily</div>{head}<div>{0}<hr>{0}</div><div><p>Tickets</p></div>", story());
    let markup = markup.replacen("north", "south", 1).replacen("Silt", "Mud", 1);
    let (south, mud) = (FIRST.replace("north", "south"), SECOND.replace("Silt", "Mud"));
    assert_main(&markup, &["Moat", OTHER, &south, &mud, FIRST, SECOND]);
}

#[test]
fn what_remains_is_as_in_a_full_reading() {
    let table = "<table><tr><th>Side<th>Depth<tr><td><a href=/n>North</a><td><a href=/3>3</a></table>";
    let document = page(&format!(
        "<header><img src=logo.png alt=Castle><ul><li>Home<li>Visit</ul>{table}</header><main><h1>Moat</h1>\
        <p><button>Hear</button> {FIRST}</p><img src=plan.png>{table}<ol><li>{SECOND}</ol></main><footer>Imprint</footer>"
    ));
    let (main, full) = (read(&document, &["--main"]), read(&document, &[]));
    let kinds = ["heading", "paragraph", "figure · 2", "row", "row", "list_item"];
    assert_eq!(described(&main, &["kind", "figure"]), kinds);
    assert!(blocks(&main).iter().all(|block| blocks(&full).contains(block)), "{main}");
    assert!(limitations(&main).contains(&"main_content_only") && !limitations(&full).contains(&"main_content_only"));
}

#[test]
fn leaving_out_on_request_is_no_loss() {
    let reading = read(&page(&format!("{MENU}<main><p>Dry</p></main>")), &["--main"]);
    assert_eq!((texts(&reading), limitations(&reading)), (vec!["Dry"], vec!["main_content_only"]));
    assert_eq!(reading["coverage"]["extracted"], "complete");
}

#[test]
fn a_name_on_the_content_or_its_wrapper_is_not_believed() {
    for name in ["class=sidebar-layout", "class=comments", "class='post category-social'", "class=box-7ad3"] {
        assert_main(&format!("{MENU}<div {name}>{}</div>", story()), &[FIRST, SECOND]);
    }
    let section = "<section id=cookies><h2>Cookies</h2><p>Bake them.</p></section>";
    let note = "<aside class=footnote><p>By rod.</p></aside>";
    assert_main(
        &format!("{MENU}<main>{}{section}{note}</main>", story()),
        &[FIRST, SECOND, "Cookies", "Bake them.", "By rod."],
    );
}

#[test]
fn a_discussion_keeps_its_replies_and_a_catalogue_its_links() {
    let question = format!("<div><div class=words>{0}<hr><p>{FIRST}{SECOND}</p></div></div>", story());
    let reply = format!("<div class=comment><div class=words><p>{OTHER}</p></div></div>");
    assert_main(&format!("{MENU}{question}{reply}"), &[FIRST, SECOND, &format!("{FIRST}{SECOND}"), OTHER]);
    let post = |words| format!("<div><article class=post>{words}</article></div>");
    let posts = [post(format!("<ul><li>{FIRST}<li>{SECOND}</ul>")), post(OTHER.into())].concat();
    assert_main(&format!("{MENU}{posts}"), &[&format!("• {FIRST}"), &format!("• {SECOND}"), OTHER]);
    let shelf = |one, other| format!("<ul><li><a href=/1>{one}</a><li><a href=/2>{other}</a></ul>");
    let shelves = [shelf("Rope", "Oar"), shelf("Pole", "Net"), shelf("Pail", "Rod")].concat();
    let goods = ["Shop", "• Rope", "• Oar", "• Pole", "• Net", "• Pail", "• Rod"];
    assert_main(&format!("{MENU}<main><h1>Shop</h1>{shelves}</main>"), &goods);
}

#[test]
fn the_authors_own_links_stay() {
    let links = "<a href=/a>Keep</a>, <a href=/b>Well</a>";
    let markup = format!(
        "{MENU}<main><p>{FIRST}<ul><li>{links}</ul><p>{SECOND}</p><figure><figcaption>{links}</figure><ol><li>{links}</ol></main>"
    );
    assert_main(&markup, &[FIRST, "• Keep, Well", SECOND, "Keep, Well", "1. Keep, Well"]);
}

#[test]
fn a_picture_keeps_an_alt_that_tells_something() {
    let pictures = format!(
        "<div><img src=a alt=Moat><img src=b alt='{OTHER}'><img src=c alt='{FIRST}'></div><p>It is <img src=d alt=2π> long"
    );
    assert_main(&format!("{MENU}<main>{}{pictures}</main>", story()), &[FIRST, SECOND, OTHER, "It is long", "2π"]);
}

#[test]
fn a_page_with_no_clear_main_part_is_read_whole() {
    let form = "<form><label>Name</label><div><input value=Ada></div></form>";
    for markup in [
        format!("<header><h1>Survey</h1></header><div>{}</div><div class=signature>Ada</div>{form}", story()),
        "<ul><li><a href=/a>Keep</a><li><a href=/b>Well</a></ul>".into(),
        MENU.into(),
        format!("<footer>{OTHER}</footer>"),
        format!("<div class=cookies>{OTHER}</div>"),
        format!("{MENU}<main hidden>{}</main>", story()),
    ] {
        assert_whole(&page(&markup));
    }
}

#[test]
fn concealed_text_stays_withheld_and_does_not_move_the_choice() {
    let bait = format!("<article hidden><p>{}</p></article>", "Secret orders. ".repeat(200));
    let document = page(&format!("{MENU}<div>{}<p hidden>Secret</p></div>{bait}", story()));
    let reading = read(&document, &["--main"]);
    assert_eq!(texts(&reading), [FIRST, SECOND]);
    assert!(limitations(&reading).contains(&"concealed_text_withheld"));
    let included = read(&document, &["--main", "--concealed", "include"]);
    assert_eq!(texts(&included), [FIRST, SECOND, "Secret"]);
    assert_eq!(blocks(&included)[2]["concealed_text"][0], "Secret");
}

#[test]
fn a_frame_goes_or_stays_with_its_place() {
    let frame = |text| format!("<iframe srcdoc='<nav>{text}</nav>'></iframe>");
    assert_main(&format!("<aside>{}</aside><main><p>Dry</p>{}</main>", frame("Buy"), frame("Map")), &["Dry", "Map"]);
}

#[test]
fn a_saved_page_is_trimmed_but_not_a_mail_or_a_book() {
    let markup = format!("<html><body>{MENU}<main>{}</main><footer>Ada</footer></body></html>", story());
    let message = |header| format!("MIME-Version: 1.0\r\n{header}\r\nContent-Type: text/html\r\n\r\n{markup}");
    let saved = read(message("Content-Location: https://example.org/").as_bytes(), &["--main"]);
    assert_eq!((&saved["document"]["format"], texts(&saved)), (&"mht".into(), vec![FIRST, SECOND]));
    assert_whole(message("From: ada@example.org\r\nTo: bo@example.org\r\nSubject: Moat").as_bytes());
    let package =
        "<package><manifest><item id='a' href='a.xhtml'/></manifest><spine><itemref idref='a'/></spine></package>";
    let container = "<container><rootfile full-path='book.opf'/></container>";
    assert_whole(&zip(&[("META-INF/container.xml", container), ("book.opf", package), ("a.xhtml", &markup)]));
}
