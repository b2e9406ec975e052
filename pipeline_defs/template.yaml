name: template
description: Renders a film, reviews it and packages it. Every other pipeline ends in this one.
stability: production
inputs:
  film: { type: film }
  report: { type: data, default: {}, description: Goes into report.json under `direction`. }
  files: { type: data, default: {}, description: "More files for the video's details, by name." }
stages:
  - name: source
    tool: film
    with: { film: "{{ film }}", profile: "{{ settings.profile }}" }

  # A stage over a list of one item or none runs only if it is needed: most films fetch and buy nothing.
  - name: fetch
    tool: fetch
    each: "{{ source.urls }}"
    about: "{{ item.at }}"
    with: { url: "{{ item.input.url }}" }

  - name: fetched
    tool: place
    each: "{{ fetch[:1] }}"
    with: { film: "{{ source.film }}", wanted: "{{ source.urls }}", rounds: ["{{ fetch }}"] }

  - name: probe
    tool: probe
    each: "{{ (fetched or [source])[0].files }}"
    with: { file: "{{ item.file }}", role: "{{ item.role }}" }

  # A job is one sentence, so rows that share a sentence share its job.
  - name: narrate
    tool: speak
    each: "{{ (fetched or [source])[0].sentences }}"
    about: "{{ item.at }}"
    with: { text: "{{ item.text }}", speaker: "{{ item.speaker }}", pronounce: "{{ item.pronounce }}" }

  - name: projects
    tool: "{{ item.of.runtime }}_project"
    each: "{{ source.compositions }}"
    about: "{{ item.at }}"
    with: { of: "{{ item.of }}" }

  # Nothing is bought for a film that cannot be laid out, or that lacks a project or its runtime.
  - name: rehearsal
    tool: rehearse
    needs: [projects]
    each: "{{ (fetched or [source]) if source.wants else [] }}"
    with:
      film: "{{ item.film }}"
      files: "{{ item.files }}"
      facts: "{{ probe }}"
      spoken: "{{ narrate }}"
      fonts: "{{ settings.fonts }}"
      quality: "{{ settings.quality }}"

  - name: obtain
    capability: "{{ item.capability }}"
    each: "{{ rehearsal[0].wanted if rehearsal else [] }}"
    about: "{{ item.at }}"
    with: { input: "{{ item.input }}" }

  # A search that found what another did is made again without it, twice at most.
  - name: repeats
    tool: repeats
    each: "{{ rehearsal | selectattr('may_repeat') | list }}"
    with: { wanted: "{{ item.wanted }}", rounds: ["{{ obtain }}"] }

  - name: again
    capability: "{{ item.capability }}"
    each: "{{ repeats[0] if repeats else [] }}"
    about: "{{ item.at }}"
    with: { input: "{{ item.input }}" }

  - name: last_repeats
    tool: repeats
    each: "{{ rehearsal if again else [] }}"
    with: { wanted: "{{ item.wanted }}", rounds: ["{{ obtain }}", "{{ again }}"] }

  - name: once_more
    capability: "{{ item.capability }}"
    each: "{{ last_repeats[0] if last_repeats else [] }}"
    about: "{{ item.at }}"
    with: { input: "{{ item.input }}" }

  - name: placed
    tool: place
    each: "{{ rehearsal }}"
    with:
      film: "{{ (fetched or [source])[0].film }}"
      wanted: "{{ item.wanted }}"
      rounds: ["{{ obtain }}", "{{ again }}", "{{ once_more }}"]

  - name: probe_all
    tool: probe
    each: "{{ placed[0].files if placed else [] }}"
    with: { file: "{{ item.file }}", role: "{{ item.role }}" }

  - name: align
    tool: align
    each: "{{ placed[0].said if placed else [] }}"
    about: "{{ item.at }}"
    with: { text: "{{ item.text }}", speech: "{{ item.speech }}" }

  # Only now is each scene's length known.
  - name: commissions
    tool: commissions
    each: "{{ (placed or fetched or [source]) if projects else [] }}"
    with:
      film: "{{ item.film }}"
      files: "{{ item.files }}"
      facts: "{{ probe_all if placed else probe }}"
      spoken: "{{ align if align else narrate }}"
      fonts: "{{ settings.fonts }}"
      quality: "{{ settings.quality }}"

  - name: compose
    tool: "{{ item.commission.runtime }}"
    each: "{{ commissions[0] if commissions else [] }}"
    about: "{{ item.at }}"
    retries: 1
    with: { commission: "{{ item.commission }}", version: "{{ projects[item.scene].version }}" }

  - name: probe_composed
    tool: probe
    each: "{{ compose }}"
    with: { file: "{{ item }}", role: clip }

  - name: timeline
    tool: timeline
    with:
      film: "{{ (placed or fetched or [source])[0].film }}"
      files: "{{ (placed or fetched or [source])[0].files }}"
      facts: "{{ probe_all if placed else probe }}"
      spoken: "{{ align if align else narrate }}"
      composed: { wanted: "{{ commissions[0] if commissions else [] }}", files: "{{ compose }}", facts: "{{ probe_composed }}" }
      fonts: "{{ settings.fonts }}"
      quality: "{{ settings.quality }}"

  # A segment's input is only what shows in it, so rows that share a scene share its job.
  - name: segments
    tool: segment
    each: "{{ timeline.pieces }}"
    work: "{{ item.work }}"
    about: "{{ item.at }}"
    with: { segment: "{{ item.segment }}" }

  - name: mix
    tool: mix
    each: "{{ timeline.cuts }}"
    work: "{{ item.work }}"
    with: { mix: "{{ item.mix }}" }

  - name: thumbnail
    tool: thumbnail
    about: /scenes/0
    with: { segment: "{{ timeline.poster }}" }

  - name: covers
    tool: cover
    each: "{{ timeline.publication.covers }}"
    about: /scenes/0
    with: { name: "{{ item.name }}", segment: "{{ item.segment }}", size: "{{ item.size }}" }

  - name: join
    tool: join
    each: "{{ timeline.cuts }}"
    with:
      format: "{{ item.promise.format }}"
      segments: "{{ segments[item.first:item.end] | map(attribute='file') | list }}"
      sound: "{{ mix[item.index].file }}"

  - name: review
    tool: review
    each: "{{ timeline.cuts }}"
    with:
      video: "{{ join[item.index] }}"
      promise: "{{ item.promise }}"
      segments: "{{ segments[item.first:item.end] | map(attribute='facts') | list }}"
      sound: "{{ mix[item.index].facts }}"

  - name: package
    tool: package
    with:
      film: "{{ (placed or fetched or [source])[0].film }}"
      videos: "{{ review }}"
      thumbnail: "{{ thumbnail }}"
      captions: "{{ timeline.captions }}"
      posts: "{{ timeline.publication.posts }}"
      covers: "{{ covers }}"
      direction: "{{ report }}"
      files: "{{ files }}"
