use crate::support::documents::pdf;
use crate::support::server::Server;
use crate::support::*;

fn upload(server: &Server, document: &[u8]) -> String {
    server.post("/v1/documents", document).json()["document"].as_str().unwrap().into()
}

#[test]
fn a_handle_stands_for_the_body_on_every_route_until_it_is_deleted() {
    let (server, document) = (Server::start(&[]), pdf(&["Hay.", "A needle."]));
    let handle = upload(&server, &document);
    for route in ["read?max_chars=5", "info?", "chunk?", "search?q=needle", "render?page=2"] {
        let (held, sent) = (
            server.post(&format!("/v1/{route}&document={handle}"), b""),
            server.post(&format!("/v1/{route}"), &document),
        );
        assert_eq!((held.status, &held.body), (200, &sent.body), "{route}");
    }
    let target = format!("/v1/read?document={handle}");
    assert_eq!(server.post(&target, b"a body too").refusal(), (400, "bad_request"));
    assert_eq!(
        [server.post("/v1/documents", b""), server.post("/v1/documents?name=a", b"a")].map(|it| it.status),
        [400; 2]
    );
    let delete = || server.send(&format!("DELETE /v1/documents/{handle}"), &[], b"");
    assert_eq!((delete().status, server.metric("docmoat_handle_bytes")), (204, Some(0.0)));
    assert_eq!([server.post(&target, b"").refusal(), delete().refusal()], [(404, "unknown_document"); 2]);
    let metrics = server.get("/metrics").text().to_owned();
    assert!(!(server.stop().1 + &metrics).contains(&handle));
}

#[test]
fn the_same_bytes_get_a_new_handle_each_time() {
    let server = Server::start(&[]);
    let handles = [upload(&server, b"words"), upload(&server, b"words")];
    assert!(handles[0] != handles[1] && handles[0].len() >= 32);
}

#[test]
fn the_least_lately_used_makes_room_and_one_that_could_never_fit_is_refused() {
    let server = Server::start(&["--handles-size", "100KiB"]);
    let (document, status) =
        ("word ".repeat(8_000), |handle| server.post(&format!("/v1/info?document={handle}"), b"").status);
    let [first, second] = [(); 2].map(|()| upload(&server, document.as_bytes()));
    assert_eq!(status(&first), 200);
    let third = upload(&server, document.as_bytes());
    assert_eq!([&first, &second, &third].map(status), [200, 404, 200]);
    assert_eq!(server.post("/v1/documents", document.repeat(3).as_bytes()).refusal(), (413, "too_large"));
    assert!(server.metric("docmoat_handle_bytes") <= Some(102_400.0));
}

#[test]
fn a_handle_does_not_stand_in_for_the_token() {
    let token = file_with("secret-token\n");
    let server = Server::start(&["--token-file", token.path().to_str().unwrap()]);
    assert_eq!(server.post("/v1/documents", b"words").status, 401);
    let held = server.send("POST /v1/documents", &["Authorization: Bearer secret-token"], b"words").json();
    let handle = held["document"].as_str().unwrap();
    assert_eq!(server.post(&format!("/v1/read?document={handle}"), b"").status, 401);
    assert_eq!(server.send(&format!("DELETE /v1/documents/{handle}"), &[], b"").status, 401);
}
