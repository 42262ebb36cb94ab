// See-through blocks. A liquid hides and darkens what is behind it by how far behind that is, and its open surface
// ripples and mirrors the sky. The result is premultiplied by its alpha.

uniform sampler2D depth_map;

in vec3 position;
in vec3 in_shadow_map;
in vec2 on_face;
in float shade; // foam, up to 1
flat in vec4 color;
flat in vec3 normal;
flat in vec4 surface;

out vec4 pixel;

// A smooth wave from -1 to 1 with a period of 1, cheaper than a sine.
vec2 wave(vec2 phase) {
    vec2 t = abs(fract(phase) * 2.0 - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

vec2 ripples(vec2 at) {
    vec2 swell = wave(vec2(dot(at, vec2(0.083, 0.047)), dot(at, vec2(-0.041, 0.109))));
    return 0.4 * swell + 0.6 * wave(vec2(dot(at, vec2(0.31, -0.19)), dot(at, vec2(0.13, 0.43))) + 0.45 * swell.yx);
}

void main() {
    vec3 sight = position - eye;
    float far = length(sight);
    sight /= far;
    float sunny = sunshine(in_shadow_map);
    // Churned water scatters light, so its faces are lit alike and merge into one mass.
    float churn = min(3.0 * shade, 1.0);
    vec3 facing = mix(normal, vec3(0.0, 1.0, 0.0), 0.8 * churn);
    vec3 lit = mix(GROUNDLIGHT, SKYLIGHT, 0.75 + 0.25 * facing.y) +
               SUNLIGHT * (0.35 + 0.45 * max(dot(facing, sun), 0.0)) * (0.35 + 0.65 * sunny);
    vec3 light = color.rgb * mix(lit, vec3(1.6), surface.y);
    float alpha = color.a;

    if (surface.x != GLASSY) {
        float behind = eye_depth(texelFetch(depth_map, ivec2(gl_FragCoord.xy), 0).r) / eye_depth(gl_FragCoord.z);
        float to_floor = position.y / max(-sight.y, 0.001); // for a ray that leaves by the world's side
        float through = clamp((behind - 1.0) * far, 0.0, to_floor);
        bool is_surface = surface.x == LIQUID_SURFACE;
        // Under a surface, mostly the true depth counts. Behind a side there may be only air, so less is believed.
        float depth = is_surface ? through * (0.25 + 0.75 * abs(sight.y)) : min(1.5 + through * 0.4, 5.0);
        depth = mix(depth, 4.5, churn);
        float murk = 1.0 - exp(-depth * color.a * 0.5);
        alpha = mix(color.a * 0.85, 1.0, murk);
        vec3 shallow = light * 0.9 + light.gbb * vec3(0.10, 0.34, 0.06);
        // A dye or a glow is in the face itself, and does not turn blue with depth.
        float own = max(surface.w, surface.y);
        light = mix(mix(shallow, light * vec3(0.22, 0.36, 0.46), murk * murk), light * mix(0.75, 1.0, surface.y), own);
        alpha = mix(alpha, 1.0, 0.8 * own);

        // Foam is a lace along the ripples, which closes as it thickens. Tops and sides share the one pattern.
        vec2 ripple = ripples(position.xz + position.y * vec2(0.31, 0.17));
        float lace = 1.0 - abs(ripple.x + 0.5 * ripple.y) * 1.4;
        float foam = smoothstep(0.1, 0.6, shade) * (0.3 + 0.7 * smoothstep(0.1, 1.3, 0.7 * lace + 1.5 * shade - 0.7));
        foam *= min(2.0 - 2.0 * color.a, 1.0) * (1.0 - 0.6 * own);
        light = mix(light, lit * vec3(0.86, 0.95, 1.0), 0.85 * foam);
        alpha = mix(alpha, 1.0, foam);

        if (is_surface) {
            vec2 tilt = ripple * 0.05 / (1.0 + far * 0.004);
            vec3 mirrored = reflect(sight, normalize(vec3(tilt.x, 1.0, tilt.y)));
            float grazing = 1.0 - min(abs(mirrored.y), 1.0);
            grazing *= grazing;
            float mirror = (0.03 + 0.6 * grazing * grazing) * (1.0 - foam);
            float glint = pow(max(dot(mirrored, sun), 0.0), 160.0) * sunny;
            light = mix(light, sky_color(mirrored), mirror) + SUNLIGHT * glint;
            alpha = min(mix(alpha, 1.0, mirror) + glint, 1.0);
        }
    }
    pixel = vec4(to_screen(mix(light, HORIZON, surface.z)), 1.0) * alpha;
}
