//! What the board asks of a fleet's scheduler.

use serde_json::{Value, json};

use crate::daemon::eventually;
use crate::fleet::{Fleet, NAPS};
use crate::servers::Rabbit;

pub fn workers_backlog_and_videos_are_listed_through_a_revision(broker: &mut Rabbit) {
    let fleet = Fleet::on(broker);
    let (_scheduler, _worker, http) = (fleet.scheduler(), fleet.worker("worker"), fleet.http());
    let get = |path: &str| http.send(&format!("GET /v1/{path}"), "").is(200).json();
    fleet.naps(&["0", "3600000", "3600001", "3600002"]);
    let batch = fleet.run(&format!("{NAPS} --detach --json")).exits(0).json()["batch"].take();
    let batch = format!("batches/{}", batch.as_str().unwrap());
    let load = json!({ "class": "provider", "slots": 2, "running": 2, "waiting": 1 });
    eventually("the backlog showed", || get("fleet")["classes"][1] == load);
    assert_eq!(get("fleet")["workers"].as_array().unwrap().len(), 1);
    assert_eq!(get(&batch)["videos"], json!({ "open": 3, "ok": 1, "waiting": 0, "failed": 0, "cancelled": 0 }));

    let ids = |query: &str| -> Value {
        get(&format!("{batch}/videos?{query}"))["videos"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].clone())
            .collect()
    };
    assert_eq!(ids("status=open&skip=1"), json!(["r2", "r3"]));
    fleet.user.write("naps.csv", "id,wait\nr3,0\nnew,0\nr0,0\n");
    fleet.run(NAPS).exits(0);
    assert_eq!((ids(""), ids("status=ok&search=R")), (json!(["r3", "new", "r0"]), json!(["r3", "r0"])));
}
