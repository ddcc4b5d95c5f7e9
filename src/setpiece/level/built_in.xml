<definitions>
  <event name="Show">
    <params><param name="Node" type="NodeId"><filter value="Entry"/><filter value="Timeline"/></param></params>
  </event>
  <event name="Hide">
    <params><param name="Node" type="NodeId"><filter value="Entry"/><filter value="Timeline"/></param></params>
  </event>
  <event name="EnableTrigger">
    <params><param name="Trigger" type="NodeId"><filter value="Trigger"/></param></params>
  </event>
  <event name="DisableTrigger">
    <params><param name="Trigger" type="NodeId"><filter value="Trigger"/></param></params>
  </event>
  <event name="Pause">
    <params><param name="Timeline" type="NodeId" def=""><filter value="Timeline"/></param></params>
  </event>
  <event name="ResetTimelineTo">
    <params>
      <param name="Timeline" type="NodeId" def=""><filter value="Timeline"/></param>
      <param name="Time" uiname="Time (s)" type="Float" min="0" max="86400" def="0"/>
    </params>
  </event>
  <event name="SetPowerLevel">
    <params><param name="PowerLevel" uiname="Power level" type="Int" min="0" max="100" def="0"/></params>
  </event>

  <entry name="emitter">
    <params><param name="Effect" type="String"/></params>
  </entry>
  <entry name="audio">
    <params>
      <param name="Sound" type="String"/>
      <param name="Volume" type="Float" min="0" max="10" def="1"/>
    </params>
  </entry>
  <entry name="area">
    <params>
      <param name="Radius" uiname="Radius (m)" type="Float" min="0" max="100000" def="10"/>
      <param name="Falloff" uiname="Falloff (power)" type="Int" min="0" max="4" def="1"/>
      <param name="Impulse" uiname="Impulse (N s)" type="Float" min="-1e9" max="1e9" def="0"/>
      <param name="Crash" type="Bool" def="false"/>
      <param name="CameraShake" uiname="Camera shake" type="Float" min="0" max="1" def="0"/>
      <param name="Rumble" type="Float" min="0" max="1" def="0"/>
      <param name="TrackDamage" uiname="Track damage" type="Float" min="0" max="1" def="0"/>
      <param name="PostProcess" uiname="Post-process" type="String" def=""/>
    </params>
  </entry>
  <entry name="debris">
    <params>
      <param name="Count" type="Int" min="1" max="1000" def="16"/>
      <param name="Speed" uiname="Speed (m/s)" type="Float" min="0" max="1000" def="10"/>
      <param name="Variation" uiname="Speed variation" type="Float" min="0" max="1" def="0.3"/>
      <param name="Spread" uiname="Spread (degrees)" type="Float" min="0" max="85" def="30"/>
      <param name="Lifetime" uiname="Lifetime (s)" type="Float" min="0" max="3600" def="5"/>
      <param name="Bounce" type="Float" min="0" max="1" def="0.3"/>
      <param name="Floor" uiname="Floor height (m)" type="Float" min="-100000" max="100000" def="0"/>
      <param name="Model" type="String" def=""/>
    </params>
  </entry>
</definitions>
