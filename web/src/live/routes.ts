/** The routes of src/server/live_routes.c. */
import "../api";

declare module "../api" {
    interface Routes {
        /** On loopback, in place of any earlier port; 0 takes a free one. Without a rig, bones stand in. */
        live_start: [{ port: number; rig: string | null }, { address: string; notes: Note[] }];
        live_stop: [Record<string, never>, Record<string, never>];
    }

    interface BinaryRoutes {
        /**
         * 4-byte numbers: a count of points, their positions in metres with Y up, and then triangles' indices. The count
         * is 0 if nothing new has come. The port is freed when this has not been asked for in ten seconds.
         */
        live_pose: Record<string, never>;
    }
}
