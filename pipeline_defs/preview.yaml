name: preview
description: Draws a contact sheet of a film. `reelmill preview` puts it in the place of `template`.
stability: production
inputs:
  film: { type: film }
  report: { type: data, default: {}, description: Not used; `template` takes it. }
  files: { type: data, default: {}, description: Not used either. }
  frames: { type: number, default: 1, description: How many frames of each scene. }
stages:
  - name: source
    tool: film
    with: { film: "{{ film }}", profile: "{{ settings.profile }}" }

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

  - name: sheet
    tool: contact_sheet
    with:
      film: "{{ (fetched or [source])[0].film }}"
      files: "{{ (fetched or [source])[0].files }}"
      facts: "{{ probe }}"
      fonts: "{{ settings.fonts }}"
      quality: "{{ settings.quality }}"
      frames: "{{ frames }}"
