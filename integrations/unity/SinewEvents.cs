// Gives a model's clips the events that sinew found, as animation events. For Unity 2021.3 and later.
// Put this file in a folder named Editor, and keep <model less its extension>.events.json beside each model.
#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Sinew
{
    public sealed class SinewEvents : AssetPostprocessor
    {
        const string StartFunction = "OnSinewEvent", EndFunction = "OnSinewSpanEnd";
        const int Version = 1;

#pragma warning disable 0649 // JsonUtility fills these
        [Serializable] sealed class StoredEvent { public string name; public float time = float.NaN, duration; }
        [Serializable] sealed class StoredTake { public string name; public StoredEvent[] events; }
        [Serializable] sealed class StoredFile { public int version; public StoredTake[] takes; }
#pragma warning restore 0649

        string EventsPath => Path.ChangeExtension(assetPath, ".events.json");

        public override uint GetVersion() => 1;

        // Declared even where there is no such file yet, so that its arrival imports the model again.
        void OnPreprocessModel() => context.DependsOnSourceAsset(EventsPath);

        void OnPostprocessAnimation(GameObject root, AnimationClip clip)
        {
            var importer = assetImporter as ModelImporter;
            if (importer == null || !File.Exists(EventsPath)) return;
            var wholeTakes = importer.defaultClipAnimations;
            var clips = importer.clipAnimations.Length > 0 ? importer.clipAnimations : wholeTakes;
            var settings = clips.FirstOrDefault(each => each.name == clip.name);
            if (settings == null) return; // the Inspector's preview of a take

            try
            {
                var take = ChooseTake(ReadTakes(), settings.takeName, wholeTakes.Length);
                var whole = wholeTakes.FirstOrDefault(each => each.takeName == settings.takeName) ?? settings;
                float start = (settings.firstFrame - whole.firstFrame) / clip.frameRate;
                var events = AnimationUtility.GetAnimationEvents(clip)
                    .Where(each => each.functionName != StartFunction && each.functionName != EndFunction)
                    .Concat(take.events.SelectMany(each => EventsWithin(clip, start, each)));
                AnimationUtility.SetAnimationEvents(clip, events.OrderBy(each => each.time).ToArray());
                if (settings.mirror && take.events.Length > 0)
                    context.LogImportWarning($"sinew: \"{clip.name}\" is mirrored, but its events keep their sides");
            }
            catch (Exception error) when (error is InvalidDataException || error is ArgumentException)
            {
                context.LogImportError($"sinew: {EventsPath}: {error.Message}");
            }
        }

        StoredTake[] ReadTakes()
        {
            var file = JsonUtility.FromJson<StoredFile>(File.ReadAllText(EventsPath));
            if (file != null && file.version > Version)
                throw new InvalidDataException($"it is of version {file.version}; get this script from a newer sinew");
            if (file?.takes == null || file.takes.Any(take => take.events == null))
                throw new InvalidDataException("it needs \"takes\", each with its \"events\"");
            var events = file.takes.SelectMany(take => take.events);
            if (events.Any(each => string.IsNullOrEmpty(each.name) || float.IsNaN(each.time)))
                throw new InvalidDataException("an event needs a name and a time");
            return file.takes;
        }

        static StoredTake ChooseTake(StoredTake[] takes, string name, int takesInModel)
        {
            if (takes.Length == 1 && takesInModel == 1) return takes[0];
            return takes.FirstOrDefault(take => take.name == name) ?? throw new InvalidDataException(
                $"it has no take \"{name}\", only: {string.Join(", ", takes.Select(take => take.name))}");
        }

        // A clip may be cut from its take, and begin `start` seconds into it. A span is cut to fit.
        static IEnumerable<AnimationEvent> EventsWithin(AnimationClip clip, float start, StoredEvent stored)
        {
            float from = stored.time - start, to = from + stored.duration;
            float slack = 0.01f / clip.frameRate;
            bool isSpan = stored.duration > 0;
            float leastOverlap = isSpan ? slack : -slack;
            if (to < leastOverlap || from > clip.length - leastOverlap) yield break;
            from = Mathf.Clamp(from, 0, clip.length);
            to = Mathf.Clamp(to, from, clip.length);
            yield return NewEvent(StartFunction, stored.name, from, to - from);
            if (isSpan) yield return NewEvent(EndFunction, stored.name, to, to - from);
        }

        static AnimationEvent NewEvent(string function, string name, float time, float duration) => new AnimationEvent
        {
            functionName = function,
            stringParameter = name,
            floatParameter = duration,
            time = time,
            messageOptions = SendMessageOptions.DontRequireReceiver,
        };
    }
}
#endif
