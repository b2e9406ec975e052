# Every setting, at its default. A `config.yaml` in the current folder needs only the keys that it changes.
# The variables named here win over the file.

# State, cached work and scratch files. REELMILL_HOME
home: .reelmill

# Where voices are kept once downloaded, and where you may put your own. Unset, it is reelmill/models in the
# user's cache folder. REELMILL_MODELS
models:

state:
  # redis:// or rediss://. Unset, the state is in SQLite under `home`. REELMILL_STATE_URL
  url:

queue:
  # amqp:// or amqps://. Unset, jobs are worked in the same process. REELMILL_QUEUE_URL
  url:
  # Quorum queues in place of classic ones. Either is safe: a lost message is sent again.
  quorum: false

artifacts:
  # A folder, or s3://bucket/prefix with the usual AWS_* variables. Unset, it is under `home`. REELMILL_ARTIFACTS_URL
  url:
  # How much of a bucket's files each process keeps under `home`.
  cache_gb: 20
  # With no keys in the environment, ask the EC2 instance for its role.
  instance_role: false

server:
  # Required by the API. Unset, the scheduler listens on loopback only. REELMILL_TOKEN
  token:
  # The s3://bucket/prefix places under which the API may deliver.
  deliver_to: []
  # Where the board links a video's trace, such as http://localhost:16686/trace/{trace}
  trace_url:

# They are signed with REELMILL_WEBHOOK_SECRET, from the environment or `.env`.
webhooks:
  # Told of every batch that is submitted through the API and names no address of its own.
  url:
  # The addresses under which a batch may name its own.
  allow: []

mcp:
  # Let an agent approve paid tools and costly calls, and set budgets.
  may_spend: false

# How many jobs run at once.
slots:
  # Each keeps one core busy. Unset, there is one for each core.
  render:
  # These mostly wait.
  provider: 64
  # For each of Remotion, HyperFrames and Manim. The first two use several cores for one scene.
  runtime: 1

fleet:
  # A worker that is silent for this long loses its jobs, and a leading scheduler its place after a third of it.
  lease_seconds: 30
  # After SIGTERM, how long running jobs may finish before they are handed back.
  drain_seconds: 25

retention:
  # Finished batches, and cached work that none of the rest uses, go after this long.
  days: 30
  # While others may be working, a file is deleted only when it has been unused for this long.
  grace_hours: 6

budget:
  # cap: a call that would pass a limit is not made. warn: it is, and the overrun is reported. observe: only records.
  mode: cap
  # For one batch, through all its runs. --budget sets it for that batch from then on.
  total_usd: 10.00
  # The share of the total that only retries and overruns may use.
  reserve_pct: 0.10
  # A call that may cost more than this waits for approval.
  single_action_approval_usd: 0.50
  # So does a batch's first use of each paid tool.
  require_approval_for_new_paid_tool: true
  # For each video. Unset, a pipeline's own `per_video_usd` applies.
  per_video_usd:
  # For all batches together, by UTC day.
  per_day_usd:
  # Pay again, unasked, for a call that the provider may or may not have taken.
  repeat_unknown: false

checkpoint:
  # guided: after the stages that a manifest marks. manual_all: after each of its own stages.
  # auto_noncreative: after each stage with a `skill` or a `capability`.
  policy: guided

director:
  # auto: a model answers director stages if one is set up. answer: each waits for `reelmill answer`.
  by: auto
  # How often a model's draft may be sent back.
  revisions: 2

selection:
  # What counts in choosing a provider. They add up to 1.
  weights:
    task_fit: 0.30
    output_quality: 0.20
    control: 0.15
    reliability: 0.15
    cost_efficiency: 0.10
    latency: 0.05
    continuity: 0.05
  # The tool or provider to use for a capability, as in { image: fal }.
  pin: {}
  # Tools or providers that are never used. REELMILL_FORBID adds more, separated by commas.
  forbid: []

# Changes to the providers that `reelmill tools` lists, and further models. Keys go in the environment or in `.env`.
providers: {}

fetch:
  # Hosts on a private network from which a film's URLs may be fetched.
  allow_hosts: []
