# A tool with no `price` is left out until you set one: https://fal.ai/models/MODEL/llms.txt has it.
adapter: fal
base_url: https://queue.fal.run
key_variable: FAL_KEY
install_instructions: make a key at fal.ai/dashboard/keys, and put FAL_KEY in the environment or in .env
poll_s: 3
params: { storage_url: "https://rest.fal.ai" }
tools:
  fal_flux_dev:
    capability: image
    model: fal-ai/flux/dev
    best_for: realistic photos and general illustration, cheaply
    price: { per_call_usd: 0.03 } # Unconfirmed, from August 2026.
    offer: { quality: 0.75, latency_s: 6 }
    agent_skills: [flux]
    params: &still
      input:
        prompt: $prompt
        image_size: { $aspect: { "16:9": landscape_16_9, "9:16": portrait_16_9, "1:1": square_hd } }
  fal_flux_schnell:
    capability: image
    model: fal-ai/flux/schnell
    best_for: fast drafts and backgrounds in bulk
    offer: { quality: 0.6, latency_s: 3 }
    agent_skills: [flux]
    params: *still
  fal_flux_pro:
    capability: image
    model: fal-ai/flux-pro/v1.1
    best_for: detailed realistic photos, portraits and cinematic stills
    price: { per_call_usd: 0.05 } # Unconfirmed, from August 2026.
    offer: { quality: 0.85, latency_s: 8 }
    agent_skills: [flux]
    params: *still
  fal_flux_2:
    capability: image
    model: fal-ai/flux-2-pro
    best_for: realistic product photos and complex scenes
    offer: { quality: 0.9, latency_s: 12 }
    agent_skills: [flux]
    params: *still
  fal_recraft:
    capability: image
    model: fal-ai/recraft/v4/text-to-image
    best_for: flat illustration, icons, posters and storybook art
    offer: { quality: 0.85, latency_s: 12 }
    agent_skills: [recraft]
    params: *still

  fal_kling:
    capability: video
    model: fal-ai/kling-video/v3/standard/text-to-video
    best_for: realistic people, action and physical motion
    offer: { lengths: &kling [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], most_characters: 2500, quality: 0.85, latency_s: 150 }
    agent_skills: [kling]
    params:
      input: { prompt: $prompt, duration: "${seconds}", aspect_ratio: $aspect, generate_audio: false }
  fal_kling_from_image:
    capability: video
    model: fal-ai/kling-video/v3/standard/image-to-video
    best_for: animating a still with realistic motion
    offer: { takes: [image], lengths: *kling, most_characters: 2500, quality: 0.85, latency_s: 150 }
    agent_skills: [kling]
    params:
      input: { prompt: $prompt, start_image_url: $image, duration: "${seconds}", generate_audio: false }
  # It is not confirmed that fal still serves Veo 3.1.
  fal_veo:
    capability: video
    model: fal-ai/veo3.1
    best_for: cinematic realistic footage with camera moves
    offer: { aspects: ["16:9", "9:16"], lengths: [4, 6, 8], quality: 0.9, latency_s: 120 }
    agent_skills: [veo]
    params:
      input: { prompt: $prompt, duration: "${seconds}s", aspect_ratio: $aspect, resolution: 1080p, generate_audio: false }
  fal_veo_from_image:
    capability: video
    model: fal-ai/veo3.1/fast/image-to-video
    best_for: animating a still with cinematic camera moves
    offer: { takes: [image], aspects: ["16:9", "9:16"], lengths: [4, 6, 8], quality: 0.85, latency_s: 90 }
    agent_skills: [veo]
    params:
      input:
        prompt: $prompt
        image_url: $image
        duration: ${seconds}s
        aspect_ratio: $aspect
        resolution: 1080p
        generate_audio: false
  fal_minimax:
    capability: video
    model: fal-ai/minimax/hailuo-2.3/standard/text-to-video
    best_for: expressive characters, anime and lively motion
    offer: { aspects: ["16:9"], lengths: [6, 10], quality: 0.75, latency_s: 150 }
    agent_skills: [minimax]
    params:
      input: { prompt: $prompt, duration: "${seconds}" }
  fal_minimax_from_image:
    capability: video
    model: fal-ai/minimax/hailuo-2.3/standard/image-to-video
    best_for: animating a character or an illustration
    offer: { takes: [image], lengths: [6, 10], quality: 0.75, latency_s: 150 }
    agent_skills: [minimax]
    params:
      input: { prompt: $prompt, image_url: $image, duration: "${seconds}" }
  fal_seedance:
    capability: video
    model: fal-ai/bytedance/seedance/v1.5/pro/text-to-video
    best_for: dynamic action and advertising footage
    offer: { lengths: [4, 5, 6, 7, 8, 9, 10, 11, 12], quality: 0.8, latency_s: 90 }
    agent_skills: [seedance]
    params: &seedance
      input: { prompt: $prompt, duration: "${seconds}", aspect_ratio: $aspect, resolution: 720p, generate_audio: false }
  fal_seedance_2:
    capability: video
    model: bytedance/seedance-2.0/text-to-video
    best_for: cinematic sequences of several shots, and trailers
    offer: { lengths: [4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], quality: 0.9, latency_s: 180 }
    agent_skills: [seedance]
    params: *seedance
  fal_wan:
    capability: video
    model: fal-ai/wan/v2.7/text-to-video
    best_for: stylised animation, landscapes and backgrounds
    offer: { lengths: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], most_characters: 5000, quality: 0.75, latency_s: 150 }
    agent_skills: [wan]
    params:
      # That `duration` is a number here is not confirmed. "${seconds}" would send it as text.
      input: { prompt: $prompt, duration: $seconds, aspect_ratio: $aspect, resolution: 1080p }

  fal_kling_avatar:
    capability: presenter
    model: fal-ai/kling-video/ai-avatar/v2/standard
    best_for: a talking portrait of a person or a cartoon character
    offer: { takes: [image], quality: 0.75, latency_s: 240 }
    agent_skills: [presenter]
    params:
      input: { image_url: $image, audio_url: $audio }
  fal_omnihuman:
    capability: presenter
    model: fal-ai/bytedance/omnihuman/v1.5
    best_for: a realistic talking portrait with gestures
    offer: { takes: [image], most_seconds: 29.9, quality: 0.85, latency_s: 240 }
    agent_skills: [presenter]
    params:
      input: { image_url: $image, audio_url: $audio, resolution: 1080p }
  fal_lip_sync:
    capability: lip_sync
    model: fal-ai/sync-lipsync/v2
    best_for: dubbing footage of one speaker
    offer: { quality: 0.8, latency_s: 180 }
    agent_skills: [presenter]
    params:
      # `cut_off` would drop the end of speech that outlasts the footage.
      input: { video_url: $video, audio_url: $audio, sync_mode: bounce }

  fal_upscale_image:
    capability: upscale
    model: fal-ai/esrgan
    best_for: doubling the size of a photo or a drawing
    offer: { takes: [image], quality: 0.7, latency_s: 10 }
    params: &retouch
      input: { image_url: $image }
  fal_upscale_video:
    capability: upscale
    model: fal-ai/topaz/upscale/video
    best_for: doubling the size of footage
    offer: { takes: [video], quality: 0.85, latency_s: 300 }
    params:
      input: { video_url: $video, upscale_factor: 2, H264_output: true }
  fal_cut_out_image:
    capability: remove_background
    model: fal-ai/ben/v2/image
    best_for: cutting a person or a product out of a photo
    offer: { takes: [image], quality: 0.8, latency_s: 5 }
    params: *retouch
  fal_restore_face:
    capability: restore_face
    model: fal-ai/codeformer
    best_for: faces in an old or a blurred photo
    offer: { takes: [image], quality: 0.75, latency_s: 10 }
    params: *retouch
