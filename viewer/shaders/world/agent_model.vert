// One ellipsoid of an agent's model, made from the vertex's number alone.

#include "lighting.glsl"

uniform vec3 agent_at;
uniform vec2 agent_ahead;
uniform vec3 ball_at, ball_radii, ball_color;

out vec3 shaded;
out vec3 sunlit;
out vec3 in_shadow_map;
out float faded;

vec3 turned(vec3 own) {
    return vec3(own.x * agent_ahead.x - own.z * agent_ahead.y, own.y, own.x * agent_ahead.y + own.z * agent_ahead.x);
}

void main() {
    const int AROUND = 12, RINGS = 8;
    int quad = gl_VertexID / 6, corner = 0x312210 >> 4 * (gl_VertexID % 6) & 3;
    float longitude = float(quad % AROUND + (corner & 1)) * 6.2831853 / float(AROUND);
    float latitude = float(quad / AROUND + (corner >> 1)) * 3.1415927 / float(RINGS);
    vec3 outward = vec3(sin(latitude) * cos(longitude), cos(latitude), sin(latitude) * sin(longitude));
    vec3 position = agent_at + turned(ball_at + outward * ball_radii), normal = turned(normalize(outward / ball_radii));
    light_up(position, normal, ball_color, 1.0, ball_color * ball_color, 0.2, shaded, sunlit);
    in_shadow_map = shadow_place(position + 0.3 * normal);
    faded = rim_at(position);
    gl_Position = to_clip * vec4(position, 1.0);
}
