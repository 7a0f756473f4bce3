using System;
using System.Runtime.InteropServices;

namespace Playprint.Runtime
{
    /// <summary>
    /// The functions of playprint.h. Every argument is a number or a pointer, so nothing is
    /// marshalled. C's bool is one byte.
    /// </summary>
    internal static unsafe class Native
    {
        // These platforms link the runtime into the game itself.
#if PLAYPRINT_STATIC || (!UNITY_EDITOR && (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL))
        public const string Library = "__Internal";
#else
        public const string Library = "playprint";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;

#if GODOT && NET
        static Native() => GodotLibrary.Register();
#endif

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* pp_version();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_model_open(
            byte* pack, UIntPtr size, IntPtr allocator, IntPtr* model, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void pp_model_destroy(IntPtr model);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ModelKind pp_model_kind(IntPtr model);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* pp_model_notice(IntPtr model);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int pp_model_count(IntPtr model, NameGroup group);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* pp_model_name(IntPtr model, NameGroup group, int slot);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int pp_model_category_count(IntPtr model, NameGroup group, int slot);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* pp_model_category_name(
            IntPtr model, NameGroup group, int slot, int category);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_profile_create(
            IntPtr model, int player, IntPtr* profile, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_profile_load(
            IntPtr model, byte* saved, UIntPtr size, IntPtr* profile, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr pp_profile_size(IntPtr profile);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_profile_save(
            IntPtr profile, byte* buffer, UIntPtr capacity, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void pp_profile_destroy(IntPtr profile);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_path_predict(
            IntPtr profile, PathPosition* ends, NativeScene* scene, PathPoint* points,
            NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_path_sample(
            IntPtr profile, PathPosition* ends, NativeScene* scene, ulong seed, PathPoint* points,
            NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_stroke_learn(
            IntPtr profile, PathPoint* points, int count, NativeScene* scene, byte* learned,
            NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_decision_predict(
            IntPtr profile, NativeDecision* decision, double* probabilities, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_decision_learn(
            IntPtr profile, NativeDecision* decision, int chosen, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_episode_begin(IntPtr profile, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_ghost_create(
            IntPtr profile, double temperature, ulong seed, IntPtr* ghost, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_ghost_act(
            IntPtr ghost, NativeDecision* decision, double* weights, int* chosen,
            NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void pp_ghost_destroy(IntPtr ghost);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_watch_create(
            IntPtr model, IntPtr* watch, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_watch_observe(
            IntPtr watch, double t, double* features, int* label, double* probabilities,
            NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void pp_watch_destroy(IntPtr watch);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_bot_create(
            IntPtr model, int map, int player, double skill, ulong seed, IntPtr* bot,
            NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_bot_go_to(
            IntPtr bot, BotPose* pose, double* features, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_bot_act(
            IntPtr bot, double t, BotPose* pose, double* features, BotOpponent* opponents,
            int opponentCount, BotMotion* motion, double* inputs, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte pp_bot_arrived(IntPtr bot);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void pp_bot_destroy(IntPtr bot);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_match_create(
            IntPtr opponent, int map, double winRate, ulong seed, IntPtr* match,
            NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_match_observe(
            IntPtr match, double t, int phase, double* own, double* theirs, double* strategy,
            NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double pp_match_win_probability(IntPtr match);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int pp_match_style(IntPtr match);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status pp_match_finish(
            IntPtr match, double outcome, NativeError* error);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void pp_match_destroy(IntPtr match);
    }
}
